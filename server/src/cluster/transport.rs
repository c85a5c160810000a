//! The connections to the API server. They use HTTP/2, where kube's own would take a TLS handshake for each call
//! under way, and a page has dozens.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use axum::http::{Request, Response, header};
use http_body_util::BodyExt;
use kube::{
    Client, Config,
    client::{Body, ClientBuilder, ConfigExt},
};
use reqwest::redirect::Policy;
use tower::{BoxError, ServiceBuilder, timeout::TimeoutLayer};

use super::{MANAGER, lock};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// Just above the length of a quiet watch.
const READ_TIMEOUT: Duration = Duration::from_secs(300);
/// The API server allows 100 by default. A call beyond its limit would wait for a watch to end.
const CALLS_PER_CONNECTION: usize = 80;

/// `timeout` is for the start of each answer, which for a watch would otherwise be the read timeout.
pub(super) fn client(mut config: Config, timeout: Duration) -> kube::Result<Client> {
    let agent = format!("{MANAGER}/{}", env!("CARGO_PKG_VERSION"));
    config.headers = agent.parse().map(|agent| (header::USER_AGENT, agent)).into_iter().collect();
    // Only kube's connector follows these two settings as kubectl does.
    if config.proxy_url.is_some() || config.tls_server_name.is_some() {
        return over_http1(config, timeout);
    }
    let mut tls = config.rustls_client_config()?;
    tls.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
    let connections = Arc::new(Connections { tls, timeout, open: Mutex::default() });
    let service = ServiceBuilder::new()
        .layer(TimeoutLayer::new(timeout))
        .layer(config.base_uri_layer())
        .option_layer(config.auth_layer()?)
        .layer(config.extra_headers_layer()?)
        .service_fn(move |request| connections.clone().send(request));
    Ok(Client::new(service, config.default_namespace))
}

fn over_http1(mut config: Config, timeout: Duration) -> kube::Result<Client> {
    // kube's own retries go on for many minutes; see `Cluster::call`.
    config.default_retry = false;
    config.connect_timeout = Some(CONNECT_TIMEOUT);
    config.read_timeout = Some(READ_TIMEOUT);
    config.reset_reader_on_write = true;
    Ok(ClientBuilder::try_from(config)?.with_layer(&TimeoutLayer::new(timeout)).build())
}

struct Connections {
    tls: rustls::ClientConfig,
    timeout: Duration,
    /// Each client has one connection, and each call under way holds a reference to its client.
    open: Mutex<Vec<Arc<reqwest::Client>>>,
}

impl Connections {
    async fn send(self: Arc<Self>, request: Request<Body>) -> Result<Response<reqwest::Body>, BoxError> {
        let ((parts, body), connection) = (request.into_parts(), self.with_room()?);
        // A whole body lets reqwest send a call again that a closing connection has turned away unread.
        let request = Request::from_parts(parts, body.collect_bytes().await?);
        let response = Response::from(connection.execute(request.try_into()?).await?);
        Ok(response.map(|body| {
            reqwest::Body::wrap(body.map_frame(move |frame| {
                let _held = &connection;
                frame
            }))
        }))
    }

    fn with_room(&self) -> reqwest::Result<Arc<reqwest::Client>> {
        let mut open = lock(&self.open);
        if let Some(connection) = open.iter().find(|it| Arc::strong_count(it) <= CALLS_PER_CONNECTION) {
            return Ok(connection.clone());
        }
        let client = reqwest::Client::builder()
            .tls_backend_preconfigured(self.tls.clone())
            .no_proxy()
            .redirect(Policy::none())
            .connect_timeout(CONNECT_TIMEOUT)
            .read_timeout(READ_TIMEOUT)
            // Without pings, every call would go on using a connection whose other end has vanished.
            .http2_keep_alive_interval(self.timeout)
            .http2_keep_alive_timeout(self.timeout)
            .http2_keep_alive_while_idle(true)
            .build()?;
        Ok(open.push_mut(Arc::new(client)).clone())
    }
}
