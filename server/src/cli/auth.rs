//! The flags that say how callers of `berth serve` prove who they are.

use std::{path::PathBuf, time::Duration};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};

use crate::http::{Issuer, Provider};

const COOKIE_SECRET: &str = "BERTH_COOKIE_SECRET";
const SHORTEST_SECRET: usize = 32;

#[derive(Args)]
pub struct Auth {
    /// How callers prove who they are
    #[arg(long = "auth", value_name = "AUTH", value_enum, ignore_case = true, default_value_t = Mode::Local)]
    pub mode: Mode,
    /// Berth's name at the provider, for --auth oidc and openshift. Its secret is $BERTH_CLIENT_SECRET
    #[arg(long, value_name = "ID")]
    client_id: Option<String>,
    /// The provider's address, exactly as the API server has it
    #[arg(long, value_name = "URL")]
    oidc_issuer: Option<String>,
    /// Certificates to trust for it beside the system's, as PEM
    #[arg(long, value_name = "FILE", requires = "oidc_issuer")]
    oidc_ca: Option<PathBuf>,
    /// Separated by commas [default: those of profile, email, groups and offline_access that it lists]
    #[arg(long, value_name = "LIST", requires = "oidc_issuer")]
    oidc_scopes: Option<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Mode {
    /// With the launch token, which is random or $BERTH_TOKEN. Berth acts as the kubeconfig's user.
    Local,
    /// With their own Kubernetes token. Berth acts as them. Replicas need the same $BERTH_COOKIE_SECRET.
    Token,
    /// The same, with a token from OpenShift's OAuth server.
    Openshift,
    /// The same, with a token from an OpenID Connect provider that the API server trusts.
    Oidc,
}

impl Auth {
    /// `timeout` is for one call to it.
    pub fn provider(self, timeout: Duration) -> Result<Option<Provider>> {
        let Self { mode, client_id, oidc_issuer, oidc_ca, oidc_scopes } = self;
        ensure!(
            (mode == Mode::Oidc) == oidc_issuer.is_some(),
            "--auth oidc and --oidc-issuer need each other"
        );
        if matches!(mode, Mode::Local | Mode::Token) {
            ensure!(client_id.is_none(), "--client-id is for --auth oidc and --auth openshift");
            return Ok(None);
        }
        let given = |text: Option<String>| text.map(|it| it.trim().to_owned()).filter(|it| !it.is_empty());
        let scopes =
            oidc_scopes.unwrap_or_default().replace(',', " ").split_whitespace().map(str::to_owned).collect();
        Ok(Some(Provider::new(
            oidc_issuer.map(|url| Issuer::new(&url, oidc_ca, scopes)).transpose()?,
            given(client_id).context("--auth oidc and --auth openshift need --client-id")?,
            given(std::env::var("BERTH_CLIENT_SECRET").ok()),
            timeout,
        )))
    }
}

pub fn cookie_secret() -> Result<Vec<u8>> {
    let Ok(secret) = std::env::var(COOKIE_SECRET) else {
        tracing::warn!("{COOKIE_SECRET} is not set, so a sign-in holds only for this process");
        return Ok(rand::random::<[u8; SHORTEST_SECRET]>().to_vec());
    };
    ensure!(
        secret.trim().len() >= SHORTEST_SECRET,
        "{COOKIE_SECRET} needs at least {SHORTEST_SECRET} characters"
    );
    Ok(secret.trim().into())
}
