//! Every call that Berth makes to Kubernetes.

mod access;
mod contents;
mod credentials;
mod discovery;
mod error;
mod events;
mod journal;
mod kinds;
mod lease;
mod list;
mod mirror;
mod oauth;
mod packages;
mod read;
mod reflector;
mod selection;
mod streaming;
mod transport;
mod unreadable;
mod watching;
mod write;

use std::{
    path::Path,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use anyhow::Result;
use backon::{ExponentialBuilder, Retryable};
use kube::{Client, Config, config::AuthInfo};

pub use contents::Changes;
use credentials::{Credentials, Source};
pub use error::{ClusterError, root_cause};
pub use events::Event;
pub use kinds::{Listed, Listing, Lists, RivalEvent, optional, visible};
use mirror::Mirror;
pub use mirror::Mirrors;
pub use packages::Image;
pub use selection::Selection;
pub use write::Stored;

/// Berth's name in `managedFields` and Events.
pub const MANAGER: &str = "berth";

/// The Lease that the leading controller holds.
pub const LEASE: &str = "berth-controller";

/// The cluster, as one identity.
#[derive(Clone)]
pub struct Cluster {
    client: Client,
    pub address: String,
    /// The kubeconfig's, where there is one.
    pub context: Option<String>,
    /// For one call with its retries.
    timeout: Duration,
    /// The server's address and CA, and no credentials.
    anonymous: Arc<Config>,
    credentials: Arc<Credentials>,
    mirrors: Arc<watching::SharedMirrors>,
    watching: Option<Arc<watching::Watching>>,
    unreadable: Option<unreadable::Noted>,
    accepts_cached_lists: bool,
}

impl Cluster {
    /// Calls nothing yet, so that Berth can start while the cluster is down, and say so.
    pub async fn connect(
        kubeconfig: Option<&Path>,
        context: Option<String>,
        timeout: Duration,
    ) -> Result<Self> {
        let source = Source::new(kubeconfig.map(Path::to_owned), context);
        Ok(Self::new(source.read().await?, Some(source), timeout)?)
    }

    /// The same cluster as whoever holds `token`, sharing nothing that was read. A client certificate
    /// or an impersonation left over from the kubeconfig would win over the token.
    pub fn as_holder_of(&self, token: &str) -> Result<Self, ClusterError> {
        let mut config = Config::clone(&self.anonymous);
        config.auth_info.token = Some(token.to_owned().into());
        Self::new(config, None, self.timeout).map_err(|_| ClusterError::Unauthenticated)
    }

    fn new(config: Config, source: Option<Source>, timeout: Duration) -> kube::Result<Self> {
        let mut anonymous = config.clone();
        (anonymous.auth_info, anonymous.default_namespace) = (AuthInfo::default(), "default".to_owned());
        let context = source.as_ref().and_then(|it| it.context.clone());
        let credentials = Credentials::new(config, source, timeout)?;
        Ok(Self {
            address: anonymous.cluster_url.to_string().trim_end_matches('/').to_owned(),
            context,
            client: credentials.client(),
            credentials,
            timeout,
            anonymous: Arc::new(anonymous),
            mirrors: Arc::default(),
            watching: None,
            unreadable: None,
            accepts_cached_lists: false,
        })
    }

    pub fn default_namespace(&self) -> &str {
        self.client.default_namespace()
    }

    /// Makes one request, a few times if the cluster is busy or the connection breaks. Repeating is
    /// safe, since every patch is guarded by `resourceVersion` and every new object has a fixed name.
    async fn call<T, F: Future<Output = kube::Result<T>>>(
        &self,
        request: impl FnMut() -> F,
    ) -> Result<T, ClusterError> {
        let pauses = ExponentialBuilder::new()
            .with_min_delay(Duration::from_millis(100))
            .with_max_times(3)
            .with_jitter();
        let may_pass = |error: &kube::Error| match error {
            kube::Error::Api(status) => [429, 500, 502, 503, 504].contains(&status.code),
            other => matches!(other, kube::Error::Service(_) | kube::Error::HyperError(_)),
        };
        let mut after_retry = false;
        let tries = request.retry(pauses).when(may_pass).notify(|_, _| after_retry = true);
        let result =
            Box::pin(tokio::time::timeout(self.timeout, tries)).await.map_err(|_| self.timed_out())?;
        result.map_err(|error| match error.into() {
            ClusterError::Conflict { .. } => ClusterError::Conflict { after_retry },
            other => other,
        })
    }

    fn timed_out(&self) -> ClusterError {
        ClusterError::Unreachable(format!("no answer in {}", humantime::format_duration(self.timeout)))
    }
}

/// No lock here guards anything that a panic could leave half done.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
