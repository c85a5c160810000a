//! OpenShift's own OAuth server. It is not OIDC: its token is opaque, and can't be renewed.

use oauth2::{
    AuthType, AuthUrl, AuthorizationCode, ClientSecret, CsrfToken, EndpointNotSet, EndpointSet, Scope,
    TokenResponse, TokenUrl, basic::BasicClient, url::Url,
};
use reqwest::Certificate;

use super::{Attempt, Client, Grant, LoginError, transport::Transport};
use crate::cluster::Cluster;

type Discovered = BasicClient<EndpointSet, EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointSet>;

async fn discover(
    cluster: &Cluster,
    own: &Client,
    attempt: &Attempt,
) -> Result<(Discovered, Transport), LoginError> {
    let (server, serving) = tokio::try_join!(cluster.oauth_server(), cluster.oauth_serving_certificate())?;
    let server = server.ok_or(LoginError::NoOAuthServer)?;
    let mut roots = Certificate::from_pem_bundle(serving.unwrap_or_default().as_bytes()).unwrap_or_default();
    roots.extend(cluster.certificate_authorities().iter().filter_map(|der| Certificate::from_der(der).ok()));
    let client = BasicClient::new(own.id.clone())
        // A client that has no secret must still send an empty one.
        .set_client_secret(own.secret.clone().unwrap_or_else(|| ClientSecret::new(String::new())))
        .set_auth_type(AuthType::RequestBody)
        .set_auth_uri(AuthUrl::new(server.authorization_endpoint).map_err(|error| LoginError::of(&error))?)
        .set_token_uri(TokenUrl::new(server.token_endpoint).map_err(|error| LoginError::of(&error))?)
        .set_redirect_uri(attempt.callback()?);
    Ok((client, Transport::new(roots, own.timeout)?))
}

pub(super) async fn authorize(cluster: &Cluster, own: &Client, attempt: &Attempt) -> Result<Url, LoginError> {
    let (client, transport) = discover(cluster, own, attempt).await?;
    // The API server describes it even while it is down, and the user would then get a browser's error.
    transport.reach(client.token_uri().url()).await?;
    let request = client.authorize_url(|| CsrfToken::new(attempt.state.clone()));
    Ok(request.add_scope(Scope::new("user:full".to_owned())).set_pkce_challenge(attempt.challenge()).url().0)
}

pub(super) async fn exchange(
    cluster: &Cluster,
    own: &Client,
    attempt: &Attempt,
    code: String,
) -> Result<Grant, LoginError> {
    let (client, transport) = discover(cluster, own, attempt).await?;
    let request = client.exchange_code(AuthorizationCode::new(code)).set_pkce_verifier(attempt.verifier());
    Ok(Grant {
        token: request.request_async(&transport).await?.access_token().secret().clone(),
        renewal: None,
    })
}
