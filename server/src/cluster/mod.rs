//! Every call that Berth makes to Kubernetes.

mod access;
mod error;
mod events;
mod kinds;
mod lifecycle;
mod mirror;
mod packages;
mod read;
mod watching;
mod write;

use std::{
    path::Path,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use anyhow::{Context, Result};
use backon::{ExponentialBuilder, Retryable};
use kube::{
    Client, Config,
    config::{KubeConfigOptions, Kubeconfig},
};

pub use error::ClusterError;
pub use events::Event;
pub use kinds::{Listing, Lists, RivalEvent, optional, visible};
use mirror::Mirror;
pub use mirror::{Changes, Mirrors};
pub use packages::Image;

/// Berth's name in `managedFields` and Events.
pub const MANAGER: &str = "berth";

/// For one call with its retries.
pub const TIMEOUT: Duration = Duration::from_secs(15);

#[derive(Clone)]
pub struct Cluster {
    client: Client,
    pub address: String,
    mirrors: Arc<watching::Pool>,
    watching: Option<Arc<watching::Watching>>,
}

impl Cluster {
    /// Calls nothing yet, so that Berth can start while the cluster is down, and say so.
    pub async fn connect(kubeconfig: Option<&Path>, context: Option<String>) -> Result<Self> {
        let options = KubeConfigOptions { context, ..KubeConfigOptions::default() };
        let mut config = match kubeconfig {
            Some(path) => Config::from_custom_kubeconfig(Kubeconfig::read_from(path)?, &options).await?,
            None if options.context.is_some() => Config::from_kubeconfig(&options).await?,
            None => Config::infer()
                .await
                .context("found no cluster: log in with oc or kubectl, or pass --kubeconfig")?,
        };
        let user_agent = format!("{MANAGER}/{}", env!("CARGO_PKG_VERSION")).parse()?;
        // kube's own retries go on for many minutes; see `call`.
        config.default_retry = false;
        config.connect_timeout = Some(Duration::from_secs(5));
        // Just above the length of a quiet watch.
        config.read_timeout = Some(Duration::from_secs(300));
        config.reset_reader_on_write = true;
        config.headers.push((axum::http::header::USER_AGENT, user_agent));
        let address = config.cluster_url.to_string().trim_end_matches('/').to_owned();
        Ok(Self { client: Client::try_from(config)?, address, mirrors: Arc::default(), watching: None })
    }

    pub fn default_namespace(&self) -> &str {
        self.client.default_namespace()
    }
}

/// No lock here guards anything that a panic could leave half done.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes one request, a few times if the cluster is busy. Repeating is safe, since every
/// patch is guarded by `resourceVersion`.
async fn call<T, F: Future<Output = kube::Result<T>>>(request: impl FnMut() -> F) -> Result<T, ClusterError> {
    let pauses =
        ExponentialBuilder::new().with_min_delay(Duration::from_millis(200)).with_max_times(3).with_jitter();
    let is_busy = |error: &kube::Error| matches!(error, kube::Error::Api(status) if [429, 503, 504].contains(&status.code));
    match tokio::time::timeout(TIMEOUT, request.retry(pauses).when(is_busy)).await {
        Ok(result) => Ok(result?),
        Err(_) => Err(ClusterError::silent()),
    }
}
