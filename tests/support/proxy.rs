//! Stands between Berth and the sandbox's API server, or between a browser and Berth, and spoils calls on request.

use std::{
    fs,
    path::PathBuf,
    sync::{Arc, Mutex},
};

use anyhow::Result;
use axum::{
    Json, Router,
    body::{Body, Bytes, to_bytes},
    extract::{Request, State},
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use futures::{StreamExt, stream};
use kube::{Client, Config, config::Kubeconfig};
use sandbox::{Sandbox, User};
use serde_json::json;
use tokio::{
    net::TcpListener,
    sync::{Notify, watch},
};
use tokio_util::task::AbortOnDropHandle;

use super::Berth;

#[derive(Clone, Copy, Debug)]
pub enum Fault {
    /// The call goes through, so that the next fault meets a later one.
    None,
    Status(u16),
    /// No reply ever comes.
    Silence,
    /// The call is made, and the connection breaks before its reply.
    LostReply,
    /// The connection breaks before the call is made. It meets dry runs too.
    Dropped,
    /// The call waits for [`Proxy::release`].
    Held,
    /// The call is made, and its reply waits for [`Proxy::release`].
    LateReply,
}

#[derive(Clone)]
struct Shared {
    client: Client,
    /// Each spoils the next call whose method and address, such as "PATCH /apis/…", have all its words.
    faults: Arc<Mutex<Vec<(String, Fault)>>>,
    /// Open watches end when this changes, with these last words.
    ending: watch::Sender<String>,
    release: Arc<Notify>,
}

pub struct Proxy {
    pub origin: String,
    /// Empty for one that stands before Berth.
    pub kubeconfig: PathBuf,
    shared: Shared,
    _server: AbortOnDropHandle<std::io::Result<()>>,
}

impl Proxy {
    pub async fn start(sandbox: &Sandbox) -> Result<Self> {
        let config = Config::from_custom_kubeconfig(
            Kubeconfig::read_from(sandbox.control_plane.kubeconfig(User::Admin))?,
            &Default::default(),
        )
        .await?;
        let proxy =
            Self { kubeconfig: sandbox.control_plane.file("proxy.kubeconfig"), ..Self::to(config).await? };
        let cluster = json!({"name": "it", "cluster": {"server": proxy.origin}});
        let context = json!({"name": "it", "context": {"cluster": "it", "user": "it"}});
        let kubeconfig = json!({"clusters": [cluster], "contexts": [context], "users": [{"name": "it", "user": {}}], "current-context": "it"});
        fs::write(&proxy.kubeconfig, kubeconfig.to_string())?;
        Ok(proxy)
    }

    pub async fn before(berth: &Berth) -> Result<Self> {
        Self::to(Config::new(berth.origin().parse()?)).await
    }

    async fn to(mut config: Config) -> Result<Self> {
        (config.default_retry, config.proxy_url) = (false, None);
        let shared = Shared {
            client: config.try_into()?,
            faults: Arc::default(),
            ending: watch::Sender::default(),
            release: Arc::default(),
        };
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let (origin, router) = (
            format!("http://{}", listener.local_addr()?),
            Router::new().fallback(forward).with_state(shared.clone()),
        );
        let _server = AbortOnDropHandle::new(tokio::spawn(axum::serve(listener, router).into_future()));
        Ok(Self { origin, kubeconfig: PathBuf::new(), shared, _server })
    }

    pub fn release(&self) {
        self.shared.release.notify_one();
    }

    pub fn mend(&self) {
        self.shared.faults.lock().unwrap().clear();
    }

    /// Not a dry run, unless the fault says so.
    pub fn spoil(&self, words: &str, fault: Fault, times: usize) {
        self.shared.faults.lock().unwrap().extend(vec![(words.to_owned(), fault); times]);
    }

    pub fn faults_left(&self) -> usize {
        self.shared.faults.lock().unwrap().len()
    }

    pub fn cut_watches(&self) {
        self.shared.ending.send_replace("{\"type\": \"MODIF".to_owned());
    }

    pub fn expire_watches(&self) {
        self.shared.ending.send_replace(json!({"type": "ERROR", "object": status(410)}).to_string() + "\n");
    }
}

fn status(code: u16) -> serde_json::Value {
    json!({"kind": "Status", "apiVersion": "v1", "status": "Failure", "code": code, "reason": "Injected", "message": "injected"})
}

fn broken() -> Body {
    Body::from_stream(stream::iter([Err::<Bytes, _>("lost")]))
}

async fn forward(State(shared): State<Shared>, request: Request) -> Response {
    let call = format!("{} {}", request.method(), request.uri());
    let fault = {
        let mut faults = shared.faults.lock().unwrap();
        let due = faults.iter().position(|(words, fault)| {
            words.split(' ').all(|word| call.contains(word))
                && (matches!(fault, Fault::Dropped) || !call.contains("dryRun"))
        });
        due.map(|at| faults.remove(at).1)
    };
    match fault {
        Some(Fault::Status(code)) => {
            return (StatusCode::from_u16(code).unwrap(), Json(status(code))).into_response();
        }
        Some(Fault::Silence) => return std::future::pending().await,
        Some(Fault::Dropped) => return Response::new(broken()),
        Some(Fault::Held) => shared.release.notified().await,
        _ => {}
    }
    let ((mut parts, body), mut ending) = (request.into_parts(), shared.ending.subscribe());
    // Berth compares it with the Origin, which only a browser sends.
    if !parts.headers.contains_key(header::ORIGIN) {
        parts.headers.remove(header::HOST);
    }
    let request = Request::from_parts(parts, to_bytes(body, usize::MAX).await.unwrap().into());
    let Ok(reply) = shared.client.send(request).await else { return StatusCode::BAD_GATEWAY.into_response() };
    if let Some(Fault::LateReply) = fault {
        shared.release.notified().await;
    }
    reply.map(|body| match fault {
        Some(Fault::LostReply) => broken(),
        _ if call.contains("watch=true") => {
            let last_words = stream::once(async move { Ok(Bytes::from(shared.ending.borrow().clone())) });
            Body::from_stream(
                Body::new(body)
                    .into_data_stream()
                    .take_until(async move { ending.changed().await })
                    .chain(last_words),
            )
        }
        _ => Body::new(body),
    })
}
