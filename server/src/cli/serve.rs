use std::{net::SocketAddr, path::PathBuf, sync::Arc, time::Duration};

use anyhow::{Result, ensure};
use clap::Args;
use tokio_util::sync::CancellationToken;

use super::{
    arguments::{address, object_name},
    auth::{Auth, Mode, cookie_secret},
    controller::Election,
};
use crate::{
    controller::Status,
    http::{self, Access, App, LaunchToken, Listener, Origins, Streams, TlsFiles, Tokens},
    usecases::Berth,
};

/// A request makes a few calls to the cluster, one after another.
const CALLS_IN_A_REQUEST: u32 = 4;

#[derive(Args)]
#[command(after_help = "Examples:
  berth serve
  berth serve --auth token --listen 0.0.0.0:9000 --host berth.example.com --tls-cert tls.crt --tls-key tls.key
  berth serve --auth oidc --oidc-issuer https://login.example.com --client-id berth")]
pub struct Options {
    /// The address to listen on; port 0 picks a free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:9000", value_parser = address)]
    listen: SocketAddr,
    #[command(flatten)]
    auth: Auth,
    /// A host name that users reach Berth by, unless --auth is local; can be repeated
    #[arg(long, value_name = "NAME", value_parser = object_name)]
    host: Vec<String>,
    /// The certificate chain, as PEM; read again when it changes
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// Its private key, as PEM
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// Leave later children and edits made elsewhere to another controller
    #[arg(long, conflicts_with = "leader_elect")]
    no_controller: bool,
    #[command(flatten)]
    election: Election,
    /// A line to show at the top of every page
    #[arg(long, value_name = "TEXT")]
    banner: Option<String>,
    /// The cluster's name in the header [default: from its address, or the kubeconfig's context]
    #[arg(long, value_name = "NAME")]
    cluster_name: Option<String>,
}

/// `timeout` is for one call to the cluster.
pub async fn run(berth: &Berth, options: Options, timeout: Duration, stop: CancellationToken) -> Result<()> {
    let Options { listen, auth, host, tls_cert, tls_key, no_controller, election, banner, cluster_name } =
        options;
    ensure!(
        auth.mode != Mode::Local || (listen.ip().is_loopback() && host.is_empty()),
        "--auth local acts with your own credentials, so it is for loopback only. For a team, use --auth token"
    );
    let (mode, provider) = (auth.mode, auth.provider(timeout)?);
    let origins = Origins { hosts: host, tls: tls_cert.is_some() };
    let listener =
        Listener::bind(listen, tls_cert.zip(tls_key).map(|(certificate, key)| TlsFiles { certificate, key }))
            .await?;
    let (address, scheme) = (listener.address()?, if origins.tls { "https" } else { "http" });
    let (link, access) = match mode {
        Mode::Local => {
            let token = LaunchToken::new(std::env::var("BERTH_TOKEN").ok(), address.port());
            (token.link(scheme, address), Access::Local(token))
        }
        Mode::Token | Mode::Openshift | Mode::Oidc => (
            format!("{scheme}://{address}/"),
            Access::Token(Tokens::new(&cookie_secret()?, provider, timeout * CALLS_IN_A_REQUEST).into()),
        ),
    };
    if !origins.tls && !address.ip().is_loopback() {
        tracing::warn!("tokens reach Berth unencrypted unless a proxy in front of it has TLS");
    }
    println!("Berth is ready: {link}");
    let status = Status::new(&berth.cluster, election.leader_elect);
    let app = App {
        own: berth.clone(),
        access: Arc::new(access),
        origins: Arc::new(origins),
        controller: status.clone(),
        streams: Streams::default(),
        banner,
        cluster_name: cluster_name.map(|it| it.trim().to_owned()).filter(|it| !it.is_empty()),
        stop: stop.clone(),
    };
    let controller = async {
        if !no_controller {
            election.run(berth, &status, stop.clone()).await;
        }
        Ok(())
    };
    tokio::try_join!(
        listener.serve(http::router(app, timeout * CALLS_IN_A_REQUEST), stop.clone()),
        controller
    )
    .map(drop)
}
