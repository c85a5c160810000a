//! etcd, kube-apiserver, kube-scheduler and kube-controller-manager, as child processes.

use std::{fs, path::PathBuf, process::Command, sync::Arc, time::Duration};

use anyhow::{Context, Result, ensure};
use base64::{Engine, prelude::BASE64_STANDARD};
use rustix::process::Signal;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{Call, Objects, Process, User, audit, etcd_data::Data, free_port, pki::Pki, users::Tokens};

/// Its place among the processes.
const API_SERVER: usize = 1;
/// The API server reads its tokens once, so those of later clients are made beforehand.
const MOST_CLIENTS: usize = 200;

pub struct ControlPlane {
    pub(crate) pki: Arc<Pki>,
    processes: Vec<Process>,
    api_server_flags: String,
    port: u16,
    spare_tokens: Vec<Tokens>,
    audit_log: PathBuf,
    /// Of this client's users, where the control plane has other clients.
    pub(crate) uid: Option<String>,
    dir: TempDir,
}

impl ControlPlane {
    /// Starts etcd and the API server, with these flags beside its usual ones. `data` is from [`Self::into_data`].
    pub(crate) async fn start(flags: &str, data: Option<&Data>) -> Result<Self> {
        // Another program can take a port between our choosing it and its use.
        let mut attempts_left = 3;
        loop {
            match Self::start_once(flags, data).await {
                Err(error) if attempts_left > 0 && error.to_string().contains("address already in use") => {
                    attempts_left -= 1
                }
                outcome => return outcome,
            }
        }
    }

    async fn start_once(flags: &str, data: Option<&Data>) -> Result<Self> {
        let (dir, port, etcd, peer) = (new_folder()?, free_port()?, loopback_url()?, loopback_url()?);
        let mut plane = Self {
            pki: Arc::new(Pki::new()?),
            processes: Vec::new(),
            api_server_flags: String::new(),
            port,
            spare_tokens: (1..=MOST_CLIENTS)
                .map(|number| Tokens::new(format!("client-{number}")))
                .rev()
                .collect(),
            audit_log: dir.path().join("audit.log"),
            uid: None,
            dir,
        };
        plane.write_files()?;
        data.map(|it| it.write(plane.dir.path())).transpose()?;
        plane.run(
            "etcd",
            &format!(
                "--data-dir=etcd --unsafe-no-fsync --listen-client-urls={etcd} --advertise-client-urls={etcd} \
                 --listen-peer-urls={peer} --initial-advertise-peer-urls={peer} --initial-cluster=default={peer} \
                 --heartbeat-interval=40 --election-timeout=200"
            ),
        )?;
        plane.api_server_flags = format!(
            "--etcd-servers={etcd} --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --secure-port={port} \
                 --tls-cert-file=tls.crt --tls-private-key-file=tls.key --token-auth-file=tokens.csv --client-ca-file=ca.crt \
                 --authorization-mode=RBAC --service-account-issuer=https://kubernetes.default.svc \
                 --service-account-key-file=tokens.pub --service-account-signing-key-file=tokens.key \
                 --service-cluster-ip-range=10.96.0.0/24 --endpoint-reconciler-type=none \
                 --enable-admission-plugins=PodTolerationRestriction --disable-admission-plugins=TaintNodesByCondition \
             --audit-policy-file=audit.json --audit-log-path=audit.log {flags}"
        );
        plane.start_api_server().await?;
        Ok(plane)
    }

    /// The same API server with a folder, tokens and [`Self::calls`] of its own, and no hold on the processes.
    pub(crate) fn new_client(&mut self) -> Result<Self> {
        let (tokens, dir) =
            (self.spare_tokens.pop().context("this control plane has too many clients")?, new_folder()?);
        tokens.write_kubeconfigs(dir.path(), self.port, &self.pki.ca)?;
        Ok(Self {
            pki: self.pki.clone(),
            processes: Vec::new(),
            api_server_flags: String::new(),
            port: self.port,
            spare_tokens: Vec::new(),
            audit_log: self.audit_log.clone(),
            uid: Some(tokens.uid),
            dir,
        })
    }

    /// Ends it, and returns what its etcd holds.
    pub(crate) fn into_data(mut self) -> Result<Data> {
        self.processes.truncate(API_SERVER);
        for etcd in &mut self.processes {
            etcd.signal(Signal::TERM)?;
            etcd.wait();
        }
        Data::read(self.dir.path(), "etcd")
    }

    /// Kills it, and starts it again on the same data.
    pub async fn restart_api_server(&mut self) -> Result<()> {
        ensure!(self.uid.is_none(), "a shared API server can't be restarted");
        self.processes.remove(API_SERVER);
        self.start_api_server().await
    }

    async fn start_api_server(&mut self) -> Result<()> {
        self.run("kube-apiserver", &self.api_server_flags.clone())?;
        self.processes[API_SERVER..].rotate_right(1);

        let objects = self.objects().await?;
        for _ in 0..1200 {
            self.processes.iter_mut().try_for_each(Process::ensure_running)?;
            if objects.is_ready().await {
                break;
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        ensure!(objects.is_ready().await, "kube-apiserver did not become ready");
        Ok(())
    }

    /// Starts the scheduler and the controllers that turn Deployments into pods.
    pub fn start_workload_controllers(&mut self) -> Result<()> {
        let common = "--kubeconfig=standins.kubeconfig --leader-elect=false --secure-port=0 --kube-api-qps=200 --kube-api-burst=400";
        self.run("kube-scheduler", common)?;
        let controllers = "deployment,replicaset,statefulset,daemonset,job,resourcequota,garbagecollector,serviceaccount,namespace,clusterrole-aggregation,taint-eviction-controller";
        self.run("kube-controller-manager", &format!("{common} --controllers={controllers}"))
    }

    pub fn kubeconfig(&self, user: User) -> PathBuf {
        user.kubeconfig_in(self.dir.path())
    }

    pub fn token(&self, user: User) -> Result<String> {
        Ok(crate::text(&self.settings(user)?["users"][0]["user"]["token"]).to_owned())
    }

    /// A kubeconfig like the admin's, with other credentials.
    pub fn kubeconfig_with(&self, name: &str, credentials: Value, namespace: &str) -> Result<PathBuf> {
        let (mut settings, path) = (self.settings(User::Admin)?, self.file(&format!("{name}.kubeconfig")));
        (settings["users"][0]["user"], settings["contexts"][0]["context"]["namespace"]) =
            (credentials, namespace.into());
        fs::write(&path, settings.to_string())?;
        Ok(path)
    }

    /// For an admin with a client certificate.
    pub fn certified_kubeconfig(&self) -> Result<PathBuf> {
        let [certificate, key] =
            [&self.pki.admin.0, &self.pki.admin.1].map(|pem| BASE64_STANDARD.encode(pem));
        self.kubeconfig_with(
            "certified",
            json!({"client-certificate-data": certificate, "client-key-data": key}),
            "default",
        )
    }

    pub(crate) fn settings(&self, user: User) -> Result<Value> {
        Ok(serde_json::from_slice(&fs::read(self.kubeconfig(user))?)?)
    }

    /// `STOP` makes a cluster that hangs, and `CONT` brings it back.
    pub fn signal_api_server(&self, signal: Signal) -> Result<()> {
        self.processes.get(API_SERVER).context("the API server is not running")?.signal(signal)
    }

    /// A path in the folder that goes when the sandbox does.
    pub fn file(&self, name: &str) -> PathBuf {
        self.dir.path().join(name)
    }

    /// Every call so far by a user other than the stand-ins.
    pub fn calls(&self) -> Result<Vec<Call>> {
        audit::read(&self.audit_log, self.uid.as_deref())
    }

    pub(crate) async fn objects(&self) -> Result<Objects> {
        Objects::connect(&self.kubeconfig(User::Standins)).await
    }

    fn run(&mut self, program: &str, arguments: &str) -> Result<()> {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(self.dir.path());
        self.processes.push(Process::logged(&mut command, &self.file(&format!("{program}.log")))?);
        Ok(())
    }

    fn write_files(&self) -> Result<()> {
        let own = Tokens::new("owner".to_owned());
        own.write_kubeconfigs(self.dir.path(), self.port, &self.pki.ca)?;
        for (name, content) in [
            ("tokens.csv", self.spare_tokens.iter().chain([&own]).map(Tokens::to_csv).collect()),
            ("ca.crt", self.pki.ca.clone()),
            ("tls.crt", self.pki.certificate.clone()),
            ("tls.key", self.pki.key.clone()),
            ("tokens.key", self.pki.token_key.serialize_pem()),
            ("tokens.pub", self.pki.token_key.public_key_pem()),
            ("audit.json", audit::policy().to_string()),
        ] {
            fs::write(self.file(name), content)?;
        }
        Ok(())
    }
}

fn new_folder() -> Result<TempDir> {
    Ok(tempfile::Builder::new().prefix("berth-sandbox-").tempdir()?)
}

fn loopback_url() -> Result<String> {
    Ok(format!("http://127.0.0.1:{}", free_port()?))
}
