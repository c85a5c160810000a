//! Identity providers, and the code flow with them. Each is discovered anew for each login, so Berth starts while it
//! is down, and notices new keys.

mod error;
mod oidc;
mod openshift;
mod transport;

use std::{
    sync::Arc,
    time::{Duration, SystemTime},
};

use futures::{
    FutureExt,
    future::{BoxFuture, Shared},
};
use moka::sync::Cache;
use openidconnect::{
    ClientId, ClientSecret, CsrfToken, Nonce, PkceCodeChallenge, PkceCodeVerifier, RedirectUrl, url::Url,
};
use serde::{Deserialize, Serialize};

pub use error::LoginError;
pub use oidc::Issuer;

use crate::cluster::Cluster;

/// For as long as a browser may repeat a renewal whose reply it lost.
const RENEWALS_KEPT_FOR: Duration = Duration::from_secs(60);

pub struct Provider {
    client: Arc<Client>,
    /// `None` for OpenShift's OAuth server.
    issuer: Option<Arc<Issuer>>,
    /// By the token that each replaces. A provider that sees one refresh token twice ends the login.
    renewals: Cache<String, Shared<BoxFuture<'static, Result<Grant, LoginError>>>>,
}

/// Berth, as the provider knows it.
struct Client {
    id: ClientId,
    secret: Option<ClientSecret>,
    timeout: Duration,
}

/// The secrets of one login. Like the types below it has no `Debug`, so that it can't end up in a log.
#[derive(Serialize, Deserialize)]
pub struct Attempt {
    pub state: String,
    nonce: Nonce,
    verifier: String,
    callback: String,
}

#[derive(Clone)]
pub struct Grant {
    /// For the cluster.
    pub token: String,
    pub renewal: Option<Renewal>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Renewal {
    refresh_token: String,
    pub due: SystemTime,
}

impl Attempt {
    pub fn new(callback: String) -> Self {
        let (state, (_, verifier)) = (CsrfToken::new_random(), PkceCodeChallenge::new_random_sha256());
        Self {
            state: state.into_secret(),
            nonce: Nonce::new_random(),
            verifier: verifier.into_secret(),
            callback,
        }
    }

    fn verifier(&self) -> PkceCodeVerifier {
        PkceCodeVerifier::new(self.verifier.clone())
    }

    fn challenge(&self) -> PkceCodeChallenge {
        PkceCodeChallenge::from_code_verifier_sha256(&self.verifier())
    }

    fn callback(&self) -> Result<RedirectUrl, LoginError> {
        RedirectUrl::new(self.callback.clone()).map_err(|error| LoginError::of(&error))
    }
}

impl Provider {
    /// Without an `issuer`, it is the cluster's own OAuth server.
    pub fn new(issuer: Option<Issuer>, id: String, secret: Option<String>, timeout: Duration) -> Self {
        Self {
            client: Client { id: ClientId::new(id), secret: secret.map(ClientSecret::new), timeout }.into(),
            issuer: issuer.map(Arc::new),
            renewals: Cache::builder().time_to_live(RENEWALS_KEPT_FOR).build(),
        }
    }

    /// Where to send the browser. `anew` has a provider ask who the user is, even if it knows.
    pub async fn authorize(
        &self,
        cluster: &Cluster,
        attempt: &Attempt,
        anew: bool,
    ) -> Result<Url, LoginError> {
        match &self.issuer {
            Some(issuer) => issuer.authorize(&self.client, attempt, anew).await,
            None => openshift::authorize(cluster, &self.client, attempt).await,
        }
    }

    pub async fn exchange(
        &self,
        cluster: &Cluster,
        attempt: &Attempt,
        code: String,
    ) -> Result<Grant, LoginError> {
        match &self.issuer {
            Some(issuer) => issuer.exchange(&self.client, attempt, code).await,
            None => openshift::exchange(cluster, &self.client, attempt, code).await,
        }
    }

    /// Goes on if the caller hangs up, since the refresh token may be spent by then.
    pub async fn renew(&self, token: &str, renewal: &Renewal) -> Result<Grant, LoginError> {
        let (issuer, client) = (self.issuer.clone().ok_or(LoginError::Spent)?, self.client.clone());
        let refresh_token = renewal.refresh_token.clone();
        let start = || {
            let task = tokio::spawn(async move { issuer.renew(&client, refresh_token).await });
            task.map(|ended| ended.map_err(|error| LoginError::of(&error))?).boxed().shared()
        };
        self.renewals.get_with_by_ref(token, start).await.inspect_err(|_| self.renewals.invalidate(token))
    }

    /// An ID token can't be revoked, so under OIDC this only keeps it from being renewed.
    pub async fn revoke(
        &self,
        cluster: &Cluster,
        token: &str,
        renewal: Option<&Renewal>,
    ) -> Result<(), LoginError> {
        match (&self.issuer, renewal) {
            (Some(issuer), Some(renewal)) => issuer.revoke(&self.client, renewal.refresh_token.clone()).await,
            (Some(_), None) => Ok(()),
            (None, _) => Ok(cluster.delete_access_token(token).await?),
        }
    }
}
