//! What OpenShift's API server knows of its OAuth server.

use axum::http::Request;
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use k8s_openapi::api::core::v1::ConfigMap;
use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::{Cluster, ClusterError, visible};

const TOKEN_PREFIX: &str = "sha256~";

#[derive(Deserialize)]
pub struct OAuthServer {
    pub authorization_endpoint: String,
    pub token_endpoint: String,
}

impl Cluster {
    /// `None` on plain Kubernetes, and on OpenShift with an external OIDC provider.
    pub async fn oauth_server(&self) -> Result<Option<OAuthServer>, ClusterError> {
        let request = || Request::get("/.well-known/oauth-authorization-server").body(Vec::new());
        visible(
            self.call(|| async { self.client.request(request().map_err(kube::Error::HttpError)?).await })
                .await,
        )
    }

    /// The API server's, as DER. In a pod on OpenShift they include the router's default CA.
    pub fn certificate_authorities(&self) -> &[Vec<u8>] {
        self.anonymous.root_cert.as_deref().unwrap_or_default()
    }

    /// As PEM. It covers a custom certificate on the OAuth server's Route.
    pub async fn oauth_serving_certificate(&self) -> Result<Option<String>, ClusterError> {
        let found = visible(self.get::<ConfigMap>("openshift-config-managed", "oauth-serving-cert").await)?;
        Ok(found.and_then(|it| it.data?.remove("ca-bundle.crt")))
    }

    /// One that is no longer valid counts as deleted.
    pub async fn delete_access_token(&self, token: &str) -> Result<(), ClusterError> {
        let hash =
            BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(token.strip_prefix(TOKEN_PREFIX).unwrap_or(token)));
        let path = format!("/apis/oauth.openshift.io/v1/oauthaccesstokens/{TOKEN_PREFIX}{hash}");
        let (holder, request) = (self.as_holder_of(token)?, || Request::delete(&path).body(Vec::new()));
        match self
            .call(|| async { holder.client.request_text(request().map_err(kube::Error::HttpError)?).await })
            .await
        {
            Ok(_) | Err(ClusterError::Unauthenticated) => Ok(()),
            Err(error) => Err(error),
        }
    }
}
