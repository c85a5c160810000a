//! Values that several commands take.

use std::net::{SocketAddr, ToSocketAddrs};

use clap::Args;
use shared::validate::names::{self, NameError};

use crate::usecases::Berth;

/// An object on the command line.
#[derive(Args)]
pub struct Named {
    #[arg(value_parser = object_name)]
    pub name: String,
    /// Its namespace [default: the context's]
    #[arg(short, long, value_parser = namespace_name)]
    namespace: Option<String>,
}

impl Named {
    pub fn namespace<'a>(&'a self, berth: &'a Berth) -> &'a str {
        self.namespace.as_deref().unwrap_or(berth.cluster.default_namespace())
    }
}

pub fn object_name(typed: &str) -> Result<String, NameError> {
    let name = typed.trim().to_lowercase();
    names::object_name(&name).map(|()| name)
}

pub fn namespace_name(typed: &str) -> Result<String, NameError> {
    let name = typed.trim().to_lowercase();
    names::dns_label(&name).map(|()| name)
}

pub fn address(typed: &str) -> Result<SocketAddr, String> {
    let found = typed.trim().to_socket_addrs().ok().and_then(|addresses| addresses.min());
    found.ok_or_else(|| "expected a host and a port, such as 127.0.0.1:9000".to_owned())
}
