//! An OpenID Connect provider. The cluster takes its ID token.

use std::{
    path::PathBuf,
    time::{Duration, SystemTime},
};

use anyhow::{Context, ensure};
use openidconnect::{
    AdditionalProviderMetadata, AuthType, AuthorizationCode, CsrfToken, EndpointMaybeSet, EndpointNotSet,
    EndpointSet, IssuerUrl, Nonce, NonceVerifier, OAuth2TokenResponse, ProviderMetadata, RefreshToken,
    RevocationUrl, Scope, TokenResponse, core::*, url::Url,
};
use reqwest::Certificate;
use serde::{Deserialize, Serialize};

use super::{Attempt, Client, Grant, LoginError, Renewal, transport::Transport};

const OFFLINE_ACCESS: &str = "offline_access";
/// Providers refuse a scope that they don't know, so each is asked for only where it is listed.
const USUAL_SCOPES: [&str; 4] = ["profile", "email", "groups", OFFLINE_ACCESS];
/// As long as a request may take.
const RENEW_EARLY_BY: Duration = Duration::from_secs(60);

pub struct Issuer {
    url: IssuerUrl,
    /// Read for each call, so that a new CA needs no restart.
    ca: Option<PathBuf>,
    /// Empty for the usual ones.
    scopes: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Revocation {
    revocation_endpoint: Option<RevocationUrl>,
}

impl AdditionalProviderMetadata for Revocation {}

type Metadata = ProviderMetadata<
    Revocation,
    CoreAuthDisplay,
    CoreClientAuthMethod,
    CoreClaimName,
    CoreClaimType,
    CoreGrantType,
    CoreJweContentEncryptionAlgorithm,
    CoreJweKeyManagementAlgorithm,
    CoreJsonWebKey,
    CoreResponseMode,
    CoreResponseType,
    CoreSubjectIdentifierType,
>;

struct Discovered {
    metadata: Metadata,
    client: CoreClient<
        EndpointSet,
        EndpointNotSet,
        EndpointNotSet,
        EndpointNotSet,
        EndpointMaybeSet,
        EndpointMaybeSet,
    >,
    transport: Transport,
}

impl Issuer {
    pub fn new(url: &str, ca: Option<PathBuf>, scopes: Vec<String>) -> anyhow::Result<Self> {
        let url = IssuerUrl::new(url.trim().to_owned()).ok().filter(|it| it.url().scheme() == "https");
        let issuer = Self {
            url: url.context("--oidc-issuer must be an address that starts with https://")?,
            ca,
            scopes,
        };
        issuer.roots()?;
        Ok(issuer)
    }

    fn roots(&self) -> anyhow::Result<Vec<Certificate>> {
        let Some(path) = &self.ca else { return Ok(Vec::new()) };
        let pem = std::fs::read(path).with_context(|| format!("can't read --oidc-ca {}", path.display()))?;
        let roots = Certificate::from_pem_bundle(&pem).unwrap_or_default();
        ensure!(!roots.is_empty(), "--oidc-ca {} holds no certificate in PEM form", path.display());
        Ok(roots)
    }

    async fn discover(&self, own: &Client) -> Result<Discovered, LoginError> {
        let roots = self.roots().map_err(|error| LoginError::Unreachable(error.to_string()))?;
        let transport = Transport::new(roots, own.timeout)?;
        let metadata = Metadata::discover_async(self.url.clone(), &transport)
            .await
            .map_err(|error| LoginError::of(&error))?;
        let takes_basic = metadata
            .token_endpoint_auth_methods_supported()
            .is_none_or(|methods| methods.contains(&CoreClientAuthMethod::ClientSecretBasic));
        let client = CoreClient::from_provider_metadata(metadata.clone(), own.id.clone(), own.secret.clone())
            .set_auth_type(if takes_basic { AuthType::BasicAuth } else { AuthType::RequestBody });
        Ok(Discovered { metadata, client, transport })
    }

    pub(super) async fn authorize(
        &self,
        own: &Client,
        attempt: &Attempt,
        anew: bool,
    ) -> Result<Url, LoginError> {
        let Discovered { metadata, client, .. } = self.discover(own).await?;
        let listed = metadata.scopes_supported().into_iter().flatten().map(|it| it.to_string());
        let scopes: Vec<String> = match self.scopes.is_empty() {
            true => listed.filter(|it| USUAL_SCOPES.contains(&it.as_str())).collect(),
            // The library adds that one.
            false => self.scopes.iter().filter(|it| *it != "openid").cloned().collect(),
        };
        let (state, nonce) = (CsrfToken::new(attempt.state.clone()), attempt.nonce.clone());
        let client = client.set_redirect_uri(attempt.callback()?);
        let mut request = client
            .authorize_url(CoreAuthenticationFlow::AuthorizationCode, || state, || nonce)
            .set_pkce_challenge(attempt.challenge());
        if anew {
            request = request.add_prompt(CoreAuthPrompt::Login);
        }
        // Without it a provider may leave out the refresh token.
        if scopes.iter().any(|it| it == OFFLINE_ACCESS) {
            request = request.add_prompt(CoreAuthPrompt::Consent);
        }
        Ok(request.add_scopes(scopes.into_iter().map(Scope::new)).url().0)
    }

    pub(super) async fn exchange(
        &self,
        own: &Client,
        attempt: &Attempt,
        code: String,
    ) -> Result<Grant, LoginError> {
        let found = self.discover(own).await?;
        let client = found.client.clone().set_redirect_uri(attempt.callback()?);
        let request =
            client.exchange_code(AuthorizationCode::new(code)).map_err(|error| LoginError::of(&error))?;
        let answer = request.set_pkce_verifier(attempt.verifier()).request_async(&found.transport).await?;
        found.grant(&answer, &attempt.nonce, None)
    }

    pub(super) async fn renew(&self, own: &Client, refresh_token: String) -> Result<Grant, LoginError> {
        let (found, token) = (self.discover(own).await?, RefreshToken::new(refresh_token));
        let request = found.client.exchange_refresh_token(&token).map_err(|error| LoginError::of(&error))?;
        let answer = request.request_async(&found.transport).await?;
        // A nonce ties only the first ID token to the browser.
        found.grant(&answer, |_: Option<&Nonce>| Ok(()), Some(&token))
    }

    pub(super) async fn revoke(&self, own: &Client, refresh_token: String) -> Result<(), LoginError> {
        let Discovered { metadata, client, transport } = self.discover(own).await?;
        let Some(endpoint) = metadata.additional_metadata().revocation_endpoint.clone() else {
            return Ok(());
        };
        let client = client.set_revocation_url(endpoint);
        let request = client
            .revoke_token(RefreshToken::new(refresh_token).into())
            .map_err(|error| LoginError::of(&error))?;
        request.request_async(&transport).await.map_err(|error| LoginError::of(&error))
    }
}

impl Discovered {
    /// A provider that doesn't rotate refresh tokens sends none in the place of the `earlier` one.
    fn grant(
        &self,
        answer: &CoreTokenResponse,
        nonce: impl NonceVerifier,
        earlier: Option<&RefreshToken>,
    ) -> Result<Grant, LoginError> {
        let token = answer.id_token().ok_or_else(|| LoginError::Unusable("it has no ID token".to_owned()))?;
        // The cluster's own audience is often beside Berth's.
        let verifier = self.client.id_token_verifier().set_other_audience_verifier_fn(|_| true);
        let claims = token.claims(&verifier, nonce).map_err(|error| LoginError::of(&error))?;
        // From its lifetime, since the provider's clock may differ.
        let lifetime = (claims.expiration() - claims.issue_time()).to_std().unwrap_or_default();
        let due = SystemTime::now().checked_add(lifetime - RENEW_EARLY_BY.min(lifetime / 2));
        let renewal = answer
            .refresh_token()
            .or(earlier)
            .zip(due)
            .map(|(it, due)| Renewal { refresh_token: it.secret().clone(), due });
        Ok(Grant { token: token.to_string(), renewal })
    }
}
