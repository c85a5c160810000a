//! Taking up new credentials from the kubeconfig, as after `oc login`, when the old ones are refused.

use std::{
    path::PathBuf,
    sync::{Arc, Mutex},
    time::Duration,
};

use anyhow::{Context, Result};
use axum::http::{Request, Response, StatusCode};
use kube::{
    Client, Config,
    client::Body,
    config::{KubeConfigOptions, Kubeconfig},
};
use tokio::{sync::OnceCell, time::Instant};

use super::{lock, transport};

/// Many calls are refused at once, and the file is read for one of them.
const PAUSE: Duration = Duration::from_millis(500);

/// Where the credentials come from.
pub(super) struct Source {
    path: Option<PathBuf>,
    pub context: Option<String>,
}

impl Source {
    /// Keeps to the context that is current now, so that switching it later changes neither the user nor the cluster.
    pub fn new(path: Option<PathBuf>, context: Option<String>) -> Self {
        let current =
            || path.as_ref().map_or_else(Kubeconfig::read, Kubeconfig::read_from).ok()?.current_context;
        Self { context: context.or_else(current).filter(|name| !name.is_empty()), path }
    }

    pub async fn read(&self) -> Result<Config> {
        let options = KubeConfigOptions { context: self.context.clone(), ..KubeConfigOptions::default() };
        Ok(match &self.path {
            Some(path) => Config::from_custom_kubeconfig(Kubeconfig::read_from(path)?, &options).await?,
            None if options.context.is_some() => Config::from_kubeconfig(&options).await?,
            None => Config::infer()
                .await
                .context("found no cluster: log in with oc or kubectl, or pass --kubeconfig")?,
        })
    }
}

/// One set of credentials.
pub(super) struct Login {
    client: Client,
    config: Config,
    /// Whom the cluster takes them for.
    pub user: OnceCell<Option<String>>,
}

pub(super) struct Credentials {
    login: Mutex<Arc<Login>>,
    /// With when it was last read. `None` for a caller's token, which has no source.
    source: tokio::sync::Mutex<Option<(Source, Instant)>>,
    timeout: Duration,
}

impl Login {
    fn new(config: Config, timeout: Duration) -> kube::Result<Arc<Self>> {
        let client = transport::client(config.clone(), timeout)?;
        Ok(Arc::new(Self { client, config, user: OnceCell::new() }))
    }
}

impl Credentials {
    pub fn new(config: Config, source: Option<Source>, timeout: Duration) -> kube::Result<Arc<Self>> {
        let source = source.map(|source| (source, Instant::now())).into();
        Ok(Arc::new(Self { login: Login::new(config, timeout)?.into(), source, timeout }))
    }

    pub fn login(&self) -> Arc<Login> {
        lock(&self.login).clone()
    }

    /// One that always uses the latest login.
    pub fn client(self: &Arc<Self>) -> Client {
        let (credentials, namespace) = (self.clone(), self.login().config.default_namespace.clone());
        Client::new(tower::service_fn(move |request| credentials.clone().send(request)), namespace)
    }

    async fn send(self: Arc<Self>, request: Request<Body>) -> kube::Result<Response<Body>> {
        let ((parts, body), login) = (request.into_parts(), self.login());
        let body = body.collect_bytes().await?;
        let request = || Request::from_parts(parts.clone(), body.clone().into());
        let response = login.client.send(request()).await?;
        if response.status() != StatusCode::UNAUTHORIZED {
            return Ok(response);
        }
        self.read_again().await;
        match self.login() {
            same if Arc::ptr_eq(&same, &login) => Ok(response),
            renewed => renewed.client.send(request()).await,
        }
    }

    async fn read_again(&self) -> Option<()> {
        let mut source = self.source.lock().await;
        let (source, last_read) = source.as_mut().filter(|(_, last_read)| last_read.elapsed() > PAUSE)?;
        *last_read = Instant::now();
        let (old, new) = (self.login(), source.read().await.ok()?);
        let secrets = |config: &Config| serde_json::to_value(&config.auth_info).ok();
        if new.cluster_url == old.config.cluster_url && secrets(&new) != secrets(&old.config) {
            *lock(&self.login) = Login::new(new, self.timeout).ok()?;
            tracing::info!("using the kubeconfig's new credentials");
        }
        Some(())
    }
}
