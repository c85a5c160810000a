//! HTTP calls to an identity provider.

use std::{error::Error, time::Duration};

use axum::http;
use futures::future::BoxFuture;
use http_body_util::{BodyExt, Limited};
use openidconnect::{AsyncHttpClient, HttpRequest, HttpResponse, url::Url};
use reqwest::{Certificate, redirect::Policy};

use super::LoginError;

const LARGEST_ANSWER: usize = 1024 * 1024;

pub(super) struct Transport {
    client: reqwest::Client,
}

impl Transport {
    /// Trusts `roots` beside the system's.
    pub fn new(roots: Vec<Certificate>, timeout: Duration) -> Result<Self, LoginError> {
        // This fails only where it is installed already.
        #[expect(deprecated, reason = "it is the provider that the Kubernetes client uses")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        // A redirect would take the client's secret elsewhere.
        let builder =
            reqwest::Client::builder().tls_certs_merge(roots).redirect(Policy::none()).https_only(true);
        Ok(Self { client: builder.timeout(timeout).build().map_err(|error| unreachable(&error))? })
    }

    /// Fails unless the server at `address` answers.
    pub async fn reach(&self, address: &Url) -> Result<(), LoginError> {
        let request = http::Request::head(address.origin().ascii_serialization()).body(Vec::new());
        self.call(request.map_err(|error| LoginError::of(&error))?).await.map(drop)
    }

    async fn send(&self, request: HttpRequest) -> Result<HttpResponse, Box<dyn Error + Send + Sync>> {
        let (parts, body) =
            http::Response::from(self.client.execute(request.try_into()?).await?).into_parts();
        if parts.status.is_server_error() {
            return Err(format!("it answers {}", parts.status).into());
        }
        Ok(HttpResponse::from_parts(
            parts,
            Limited::new(body, LARGEST_ANSWER).collect().await?.to_bytes().into(),
        ))
    }
}

impl<'a> AsyncHttpClient<'a> for Transport {
    type Error = LoginError;
    type Future = BoxFuture<'a, Result<HttpResponse, LoginError>>;

    fn call(&'a self, request: HttpRequest) -> Self::Future {
        Box::pin(async { self.send(request).await.map_err(|error| unreachable(&*error)) })
    }
}

fn unreachable(error: &(dyn Error + 'static)) -> LoginError {
    LoginError::Unreachable(crate::cluster::root_cause(error))
}
