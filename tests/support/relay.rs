//! Passes bytes between Berth and the API server, as a load balancer does, and spoils connections on request.
//! Unlike [`super::Proxy`] it leaves TLS alone, so Berth speaks HTTP/2 through it.

use std::{
    fs,
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::SeqCst},
    },
};

use anyhow::Result;
use sandbox::{Sandbox, User, text};
use serde_json::{Value, json};
use shared::json::patched;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt, copy},
    net::{TcpListener, TcpStream},
    sync::Notify,
    task::JoinSet,
};
use tokio_util::task::AbortOnDropHandle;

#[derive(Default)]
struct Shared {
    connections: AtomicUsize,
    /// Which read from the API server breaks its connection, counting from 1. None does while it is 0.
    breaking_read: AtomicUsize,
    silence: Notify,
}

pub struct Relay {
    pub kubeconfig: PathBuf,
    shared: Arc<Shared>,
    _server: AbortOnDropHandle<Result<()>>,
}

impl Relay {
    /// `settings` are added to the kubeconfig's cluster.
    pub async fn start(sandbox: &Sandbox, settings: &Value) -> Result<Self> {
        let mut config: Value =
            serde_json::from_slice(&fs::read(sandbox.control_plane.kubeconfig(User::Admin))?)?;
        let (cluster, listener) =
            (&mut config["clusters"][0]["cluster"], TcpListener::bind("127.0.0.1:0").await?);
        let (target, address) = (text(&cluster["server"]).replace("https://", ""), listener.local_addr()?);
        *cluster =
            patched(cluster.take(), &patched(json!({"server": format!("https://{address}")}), settings));
        let kubeconfig = sandbox.control_plane.file(&format!("relay-{}.kubeconfig", address.port()));
        fs::write(&kubeconfig, config.to_string())?;

        let shared = Arc::<Shared>::default();
        let _server = AbortOnDropHandle::new(tokio::spawn(shared.clone().serve(listener, target)));
        Ok(Self { kubeconfig, shared, _server })
    }

    /// How many it has accepted so far.
    pub fn connections(&self) -> usize {
        self.shared.connections.load(SeqCst)
    }

    /// Those that are open now stay open and pass nothing more, as when the machine at their other end loses power.
    pub fn silence_connections(&self) {
        self.shared.silence.notify_waiters();
    }

    /// Passes on `reads` more pieces of what the API server sends, and then breaks the connection.
    pub fn break_after(&self, reads: usize) {
        self.shared.breaking_read.store(reads + 1, SeqCst);
    }

    /// Returns whether the break had happened.
    pub fn mend(&self) -> bool {
        self.shared.breaking_read.swap(0, SeqCst) == 0
    }
}

impl Shared {
    async fn serve(self: Arc<Self>, listener: TcpListener, target: String) -> Result<()> {
        let mut open = JoinSet::new();
        loop {
            let client = listener.accept().await?.0;
            self.connections.fetch_add(1, SeqCst);
            open.spawn(self.clone().pass(client, TcpStream::connect(&target).await?));
        }
    }

    async fn pass(self: Arc<Self>, mut client: TcpStream, mut server: TcpStream) -> Result<()> {
        client.set_nodelay(true)?;
        server.set_nodelay(true)?;
        let ((mut from_client, mut to_client), (mut from_server, mut to_server)) =
            (client.split(), server.split());
        let replies = async {
            let mut buffer = vec![0; 1 << 16];
            loop {
                let length = from_server.read(&mut buffer).await?;
                let left = self.breaking_read.fetch_update(SeqCst, SeqCst, |left| left.checked_sub(1));
                if length == 0 || left == Ok(1) {
                    return anyhow::Ok(());
                }
                to_client.write_all(&buffer[..length]).await?;
            }
        };
        tokio::select! {
            _ = copy(&mut from_client, &mut to_server) => Ok(()),
            ended = replies => ended,
            () = self.silence.notified() => std::future::pending().await,
        }
    }
}
