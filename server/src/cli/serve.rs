use std::{
    net::{SocketAddr, ToSocketAddrs},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use crate::{
    controller,
    http::{self, LaunchToken},
    usecases::Berth,
};

/// How long open connections get after a signal. Saves don't depend on theirs, and always finish.
const GRACE: Duration = Duration::from_secs(5);

#[derive(Args)]
pub struct Options {
    /// The address to listen on; port 0 picks a free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:9000", value_parser = address)]
    listen: SocketAddr,

    /// How callers prove who they are
    #[arg(long, value_enum, ignore_case = true, default_value_t = Auth::Local)]
    auth: Auth,

    /// Leave later children and edits made elsewhere to another controller
    #[arg(long)]
    no_controller: bool,

    /// A line to show at the top of every page
    #[arg(long, value_name = "TEXT")]
    banner: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Auth {
    /// With the launch token, which is random or $BERTH_TOKEN. Berth acts as the kubeconfig's user.
    Local,
}

fn address(typed: &str) -> Result<SocketAddr, String> {
    let found = typed.trim().to_socket_addrs().ok().and_then(|addresses| addresses.min());
    found.ok_or_else(|| "expected a host and a port, such as 127.0.0.1:9000".to_owned())
}

pub async fn run(berth: &Berth, options: Options, stop: CancellationToken) -> Result<()> {
    let Options { listen, auth: Auth::Local, no_controller, banner } = options;
    ensure!(
        listen.ip().is_loopback(),
        "--auth local acts with your own credentials, so it listens on loopback only, not on {listen}"
    );
    let listener = TcpListener::bind(listen)
        .await
        .with_context(|| format!("can't listen on {listen} (choose another with --listen)"))?;
    let address = listener.local_addr()?;
    let token = LaunchToken::new(std::env::var("BERTH_TOKEN").ok(), address.port());
    println!("Berth is ready: {}", token.link(address));

    let router = http::router(http::App { berth: berth.clone(), banner, stop: stop.clone() }, token);
    let server = async {
        tokio::select! {
            result = axum::serve(listener, router).with_graceful_shutdown(stop.clone().cancelled_owned()) => result,
            () = async { stop.cancelled().await; tokio::time::sleep(GRACE).await } => Ok(()),
        }
    };
    let controller = async {
        if !no_controller {
            controller::run(berth.clone(), stop.clone()).await;
        }
    };
    Ok(tokio::join!(server, controller).0?)
}
