mod berth;
mod chart;
mod demo;
mod dice;
mod live;
mod login;
mod policy;
mod pools;
mod proxy;
mod relay;
mod space;

use std::fmt::Debug;

use anyhow::{Result, ensure};
use sandbox::{Call, Sandbox, eventually};
use serde_json::{Value, json};

pub use berth::{Berth, Ended, Reply, TOKEN};
pub use chart::{CHART, install_chart};
pub use demo::Demo;
pub use dice::Dice;
pub use live::Live;
pub use login::{CookieClient, with_oidc};
pub use policy::{POLICIES, apply_policy, on_infra, policy, policy_status_becomes};
pub use pools::{pool_url, tenant_placement, vm_nodes, with_hypershift};
pub use proxy::{Fault, Proxy};
pub use relay::Relay;
pub use space::Space;

pub const PROPAGATE: &str = "berth.console/propagate";
pub const INHERITED: &str = "berth.console/inherited";
pub const STORAGE_LABEL: &str = "cluster.ocs.openshift.io/openshift-storage";

/// It follows no redirect, and trusts only `ca`.
pub fn http_client(ca: &str) -> reqwest::Client {
    #[expect(deprecated)]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let roots = reqwest::Certificate::from_pem_bundle(ca.as_bytes()).unwrap();
    reqwest::Client::builder()
        .no_proxy()
        .redirect(reqwest::redirect::Policy::none())
        .tls_certs_only(roots)
        .build()
        .unwrap()
}

pub fn toleration(key: &str) -> Value {
    json!({"key": key, "operator": "Exists"})
}

pub fn infra_toleration() -> Value {
    json!({"key": "node-role.kubernetes.io/infra", "operator": "Equal", "value": "reserved", "effect": "NoSchedule"})
}

pub fn selector(zone: &str) -> Value {
    json!({"nodeSelector": {"zone": zone}})
}

/// `config` as the body of a save that passes all of it on.
pub fn passed_on(mut config: Value) -> Value {
    config["propagate"] = config.as_object().unwrap().keys().cloned().collect();
    config
}

/// Runs a shell script as the admin, with `oc` standing for kubectl, and returns what it printed.
pub async fn shell(sandbox: &Sandbox, script: &str) -> Result<String> {
    let mut command = std::process::Command::new("sh");
    command
        .current_dir(sandbox.control_plane.file(""))
        .env("HOME", sandbox.control_plane.file(""))
        .env("NO_PROXY", "127.0.0.1");
    command.env("KUBECONFIG", sandbox.control_plane.kubeconfig(sandbox::User::Admin));
    let ended = Ended::of(command, &format!("set -e\noc() {{ kubectl \"$@\"; }}\n{script}")).await?;
    ensure!(ended.code == 0, "{script}\n{}", ended.err);
    Ok(ended.out)
}

/// Waits until `probe` gives `expected`.
pub async fn becomes<T: PartialEq<E> + Debug, E: Debug, F: Future<Output = Result<T>>>(
    expected: E,
    probe: impl Fn() -> F,
) -> Result<()> {
    eventually(&format!("{expected:?}"), || async {
        let found = probe().await?;
        ensure!(found == expected, "found {found:?}");
        Ok(())
    })
    .await
}

pub fn calls_by_berth(sandbox: &Sandbox) -> Result<Vec<Call>> {
    Ok(sandbox.control_plane.calls()?.into_iter().filter(|call| call.agent.starts_with("berth/")).collect())
}

/// What Berth has changed so far, Events aside, as sorted "resource name" lines from the audit log.
pub fn writes_by_berth(sandbox: &Sandbox) -> Result<Vec<String>> {
    let writes =
        calls_by_berth(sandbox)?.into_iter().filter(|call| call.is_write() && call.resource != "events");
    let mut lines: Vec<String> = writes.map(|call| format!("{} {}", call.resource, call.name)).collect();
    lines.sort();
    Ok(lines)
}

/// From "A=1 B=$(A)", as config.
pub fn env(list: &str) -> Value {
    let pairs = list.split_whitespace().map(|pair| pair.split_once('=').unwrap());
    json!({"env": pairs.map(|(name, value)| json!({"name": name, "value": value})).collect::<Value>()})
}
