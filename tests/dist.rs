//! What `make dist` has packed. `make dist-test` runs this, as root.

use std::{fs, process::Command};

use anyhow::Result;
use sandbox::{OlmOptions, Sandbox, User, items, kinds::POD, sample, text};
use serde_json::{Value, json};

use crate::support::*;

const DIST: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../target/dist");

#[tokio::test]
#[ignore = "needs `make dist`, and root"]
async fn the_image_places_odf_with_only_what_a_pod_gets() -> Result<()> {
    let sandbox = Sandbox::live(OlmOptions::default()).await?;
    sample::strand(&sandbox.objects, &[sample::ODF]).await?;
    let unpack = format!(
        r#"(cd '{DIST}' && sha256sum --check --quiet SHA256SUMS)
        tar xf '{DIST}'/berth-*-linux-amd64.tar.gz
        test -s berth-*-linux-amd64/completions/berth.bash
        PATH=$(realpath berth-*-linux-amd64):$PATH kubectl berth --version
        helm install berth '{DIST}'/berth-*.tgz -n berth --create-namespace --disable-openapi-validation >&2
        skopeo --insecure-policy copy --quiet "oci-archive:$(echo '{DIST}'/berth-*-image.tar)" dir:image
        mkdir root
        skopeo inspect --format '{{{{range .Layers}}}}{{{{println .}}}}{{{{end}}}}' dir:image | while IFS=: read -r _ layer; do
          test -z "$layer" || tar xf "image/$layer" -C root
        done
        cmp root/berth berth-*-linux-amd64/berth
        account=root/var/run/secrets/kubernetes.io/serviceaccount
        mkdir -p $account root/dev
        oc create token berth -n berth | tr -d '\n' > $account/token
        cp ca.crt $account && printf berth > $account/namespace
        mknod -m 444 root/dev/random c 1 8 && mknod -m 444 root/dev/urandom c 1 9
        echo '127.0.0.1 localhost' > root/etc/hosts
        chmod -R a+rX root/var root/dev root/etc/hosts
        skopeo inspect --config dir:image"#
    );
    let printed = shell(&sandbox, &unpack).await?;
    let (version, image) = printed.split_once('\n').unwrap();
    let config = serde_json::from_str::<Value>(image)?["config"].take();
    assert_eq!(
        version,
        format!(
            "berth {} ({})",
            env!("CARGO_PKG_VERSION"),
            text(&config["Labels"]["org.opencontainers.image.revision"])
        )
    );

    let kubeconfig: Value =
        serde_json::from_slice(&fs::read(sandbox.control_plane.kubeconfig(User::Admin))?)?;
    let port = text(&kubeconfig["clusters"][0]["cluster"]["server"]).rsplit(':').next().unwrap();
    let arguments = [items(&config["Entrypoint"]), items(&config["Cmd"])].concat();
    let mut pod = Command::new("/usr/sbin/chroot");
    pod.env_clear()
        .envs([("KUBERNETES_SERVICE_HOST", "127.0.0.1"), ("KUBERNETES_SERVICE_PORT", port)])
        .arg(format!("--userspec={}", text(&config["User"])))
        .arg(sandbox.control_plane.file("root"))
        .args(arguments.iter().map(|it| text(it).replace("0.0.0.0:9000", "127.0.0.1:0")));
    let berth = Berth::start(&mut pod).await?;
    assert!(fs::read_to_string(format!("/proc/{}/status", berth.process.id()))?.contains("Uid:\t65532"));

    // Only its controller, as the chart's service account, acts on this.
    let placement = json!({"nodeSelector": {STORAGE_LABEL: ""}, "tolerations": [infra_toleration()]});
    let edit = json!({"metadata": {"annotations": {PROPAGATE: "nodeSelector,tolerations"}}, "spec": {"config": placement}});
    Space::at(&sandbox.objects, sample::ODF.0).patch("odf-operator", edit).await?;
    becomes((Vec::<String>::new(), 10), || async {
        let mut pods = sandbox.objects.list(POD, sample::ODF.0).await?;
        let name = |pod: &Value| text(&pod["metadata"]["name"]).to_owned();
        // odf-operator makes this one itself, and gives it no node selector.
        pods.retain(|pod| !name(pod).starts_with("ux-backend-server"));
        let is_placed = |pod: &&Value| {
            pod["status"]["phase"] == "Running" && text(&pod["spec"]["nodeName"]).starts_with("storage-")
        };
        let (placed, others): (Vec<_>, Vec<_>) = pods.iter().partition(is_placed);
        Ok((others.into_iter().map(name).collect::<Vec<_>>(), placed.len()))
    })
    .await
}

/// Both make the image from one folder, so only these settings could differ.
#[test]
#[ignore = "needs `make dist`"]
fn the_dockerfile_sets_what_the_image_has() -> Result<()> {
    let archive = format!("oci-archive:{DIST}/berth-{}-image.tar", env!("CARGO_PKG_VERSION"));
    let printed = Command::new("skopeo").args(["inspect", "--config", &archive]).output()?.stdout;
    let config = serde_json::from_slice::<Value>(&printed)?["config"].take();
    let stated = |word: &str| {
        include_str!("../Dockerfile").lines().rev().find_map(|line| line.strip_prefix(word)).unwrap().trim()
    };
    assert_eq!(config["User"], stated("USER"));
    assert_eq!(config["ExposedPorts"], json!({format!("{}/tcp", stated("EXPOSE")): {}}));
    assert_eq!(config["Entrypoint"], serde_json::from_str::<Value>(stated("ENTRYPOINT"))?);
    assert_eq!(config["Cmd"], serde_json::from_str::<Value>(stated("CMD"))?);
    Ok(())
}
