//! Accepting connections, with or without TLS.

use std::{net::SocketAddr, path::PathBuf, pin::pin, sync::Arc, time::Duration};

use anyhow::{Context, Result};
use axum::Router;
use axum_server::{
    accept::Accept,
    tls_rustls::{RustlsAcceptor, RustlsConfig},
};
use hyper_util::{
    rt::{TokioExecutor, TokioIo},
    server::conn::auto,
    service::TowerToHyperService,
};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::{TcpListener, TcpStream},
};
use tokio_util::{either::Either, sync::CancellationToken, task::TaskTracker};
use tower::ServiceExt;

use super::connections::{Connection, Connections, Idle};

/// A session's cookies can take 30 kB, and HTTP/2 would otherwise refuse more than 16.
const LARGEST_HEADERS: u32 = 64 * 1024;
/// How long a connection gets to close. Saves don't depend on theirs, and always finish.
const GRACE: Duration = Duration::from_secs(5);
/// After `accept` fails, as it does while the process is out of files.
const PAUSE: Duration = Duration::from_millis(50);
/// The files are compared, not watched: Kubernetes rotates them by swapping a link two levels up.
const CERTIFICATE_CHECK: Duration = Duration::from_secs(2);

pub struct TlsFiles {
    pub certificate: PathBuf,
    pub key: PathBuf,
}

type Pem = (Vec<u8>, Vec<u8>);

impl TlsFiles {
    async fn read(&self) -> Result<Pem> {
        let read = async |path: &PathBuf| {
            tokio::fs::read(path).await.with_context(|| format!("can't read {}", path.display()))
        };
        Ok((read(&self.certificate).await?, read(&self.key).await?))
    }

    /// A pair that doesn't match, as in the middle of a rotation, leaves the last good one in use.
    async fn follow(&self, config: RustlsConfig, mut seen: Pem) {
        loop {
            tokio::time::sleep(CERTIFICATE_CHECK).await;
            if let Some(pem) = self.read().await.ok().filter(|pem| *pem != seen) {
                seen = pem.clone();
                match config.reload_from_pem(pem.0, pem.1).await {
                    Ok(()) => tracing::info!("loaded a new certificate"),
                    Err(error) => tracing::warn!(%error, "keeping the old certificate"),
                }
            }
        }
    }
}

pub struct Listener {
    socket: TcpListener,
    tls: Option<(TlsFiles, RustlsConfig, Pem)>,
}

impl Listener {
    pub async fn bind(address: SocketAddr, files: Option<TlsFiles>) -> Result<Self> {
        let mut tls = None;
        if let Some(files) = files {
            let pem = files.read().await?;
            let config = RustlsConfig::from_pem(pem.0.clone(), pem.1.clone())
                .await
                .context("can't use the certificate and its key")?;
            tls = Some((files, config, pem));
        }
        let socket = TcpListener::bind(address)
            .await
            .with_context(|| format!("can't listen on {address} (choose another with --listen)"))?;
        Ok(Self { socket, tls })
    }

    pub fn address(&self) -> Result<SocketAddr> {
        Ok(self.socket.local_addr()?)
    }

    pub async fn serve(self, router: Router, stop: CancellationToken) -> Result<()> {
        let tls = self.tls.as_ref().map(|(_, config, _)| RustlsAcceptor::new(config.clone()));
        let (server, tasks) =
            (Arc::new(Server { router, tls, connections: Connections::new(), stop }), TaskTracker::new());
        let accepting = async {
            loop {
                let Ok((stream, _)) = self.socket.accept().await else {
                    tokio::time::sleep(PAUSE).await;
                    continue;
                };
                let (permit, server) = (server.connections.admit().await, server.clone());
                tasks.spawn(async move {
                    server.answer(stream).await;
                    drop(permit);
                });
            }
        };
        let rotating = async {
            if let Some((files, config, pem)) = self.tls {
                files.follow(config, pem).await;
            }
        };
        server.stop.run_until_cancelled(futures::future::join(accepting, rotating)).await;
        drop(self.socket);
        tasks.close();
        tasks.wait().await;
        Ok(())
    }
}

struct Server {
    router: Router,
    tls: Option<RustlsAcceptor>,
    connections: Connections,
    stop: CancellationToken,
}

impl Server {
    async fn answer(&self, stream: TcpStream) {
        let connection = Connection::default();
        let mut idle = pin!(self.stop.run_until_cancelled(connection.idle(&self.connections)));
        let stream = tokio::select! {
            stream = self.handshake(stream) => stream,
            _ = &mut idle => return,
        };
        let (Ok(stream), noted) = (stream, connection.clone()) else { return };
        let service = self.router.clone().map_request(move |mut request| {
            noted.receive(&mut request);
            request
        });
        let mut builder = auto::Builder::new(TokioExecutor::new());
        builder.http2().max_header_list_size(LARGEST_HEADERS);
        let mut serving =
            pin!(builder.serve_connection(TokioIo::new(stream), TowerToHyperService::new(service)));
        tokio::select! {
            _ = &mut serving => {}
            end = idle => if !matches!(end, Some(Idle::Evicted)) {
                serving.as_mut().graceful_shutdown();
                _ = tokio::time::timeout(GRACE, serving).await;
            },
        }
    }

    async fn handshake(
        &self,
        stream: TcpStream,
    ) -> std::io::Result<impl AsyncRead + AsyncWrite + Unpin + use<>> {
        stream.set_nodelay(true)?;
        Ok(match &self.tls {
            Some(tls) => Either::Left(tls.accept(stream, ()).await?.0),
            None => Either::Right(stream),
        })
    }
}
