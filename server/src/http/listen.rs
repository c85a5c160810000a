//! Accepting connections, with or without TLS.

use std::{
    net::{SocketAddr, TcpListener},
    path::PathBuf,
    time::Duration,
};

use anyhow::{Context, Result};
use axum::Router;
use axum_server::{
    Handle,
    accept::NoDelayAcceptor,
    tls_rustls::{RustlsAcceptor, RustlsConfig},
};
use hyper_util::rt::TokioTimer;
use tokio_util::sync::CancellationToken;

/// How long open connections get after a signal. Saves don't depend on theirs, and always finish.
const GRACE: Duration = Duration::from_secs(5);
const LONGEST_WAIT_FOR_HEADERS: Duration = Duration::from_secs(30);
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
        let socket = tokio::net::TcpListener::bind(address)
            .await
            .with_context(|| format!("can't listen on {address} (choose another with --listen)"))?;
        Ok(Self { socket: socket.into_std()?, tls })
    }

    pub fn address(&self) -> Result<SocketAddr> {
        Ok(self.socket.local_addr()?)
    }

    pub async fn serve(self, router: Router, stop: CancellationToken) -> Result<()> {
        let handle = Handle::new();
        let mut server = axum_server::from_tcp(self.socket)?.handle(handle.clone());
        server.http_builder().http1().timer(TokioTimer::new()).header_read_timeout(LONGEST_WAIT_FOR_HEADERS);
        let serving = async {
            let service = router.into_make_service();
            let Some((files, config, pem)) = self.tls else {
                return server.acceptor(NoDelayAcceptor).serve(service).await;
            };
            tokio::select! {
                ended = server.acceptor(RustlsAcceptor::new(config.clone()).acceptor(NoDelayAcceptor)).serve(service) => ended,
                () = files.follow(config, pem) => Ok(()),
            }
        };
        let stopping = async {
            stop.cancelled().await;
            handle.graceful_shutdown(Some(GRACE));
            Ok(())
        };
        Ok(tokio::try_join!(serving, stopping).map(drop)?)
    }
}
