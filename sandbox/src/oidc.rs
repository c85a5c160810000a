//! A real OpenID Connect provider, as a child process. `oidc/provider.ts` sets it up.

use std::{fs, path::PathBuf, process::Command};

use anyhow::{Context, Result};
use serde_json::json;
use tempfile::TempDir;
use tokio::net::TcpStream;

use crate::{Pki, Process, eventually, free_port};

pub struct OidcProvider {
    /// On another site than Berth's, as far as a browser's cookies go.
    pub issuer: String,
    pub client_secret: String,
    pub process: Process,
    dir: TempDir,
}

impl OidcProvider {
    pub const CLIENT_ID: &str = "berth";

    pub async fn start() -> Result<Self> {
        let (dir, pki, port) = (TempDir::new()?, Pki::new()?, free_port()?);
        // With characters that must be escaped on their way.
        let client_secret = format!("{}+/=%", hex::encode(rand::random::<[u8; 16]>()));
        let issuer = format!("https://localhost:{port}");
        let settings = json!({
            "port": port, "issuer": issuer, "certificate": pki.certificate, "key": pki.key,
            "clientId": Self::CLIENT_ID, "clientSecret": client_secret,
        });
        fs::write(dir.path().join("settings.json"), settings.to_string())?;
        fs::write(dir.path().join("ca.crt"), &pki.ca)?;
        let mut command = Command::new("node");
        command
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/oidc/provider.ts"))
            .arg(dir.path().join("settings.json"));
        let process = Process::logged(&mut command, &dir.path().join("provider.log"))?;
        eventually("the OIDC provider", || async { Ok(TcpStream::connect(("127.0.0.1", port)).await?) })
            .await
            .with_context(|| process.output())?;
        Ok(Self { issuer, client_secret, process, dir })
    }

    pub fn ca_file(&self) -> PathBuf {
        self.dir.path().join("ca.crt")
    }

    pub(crate) fn api_server_flags(&self) -> String {
        format!(
            "--oidc-issuer-url={} --oidc-client-id={} --oidc-ca-file={} \
             --oidc-username-claim=name --oidc-username-prefix=- --oidc-groups-claim=groups",
            self.issuer,
            Self::CLIENT_ID,
            self.ca_file().display()
        )
    }

    /// Adds to a `berth serve` what it takes to log in here.
    pub fn configure(&self, serve: &mut Command) {
        serve
            .args([
                "--auth",
                "oidc",
                "--client-id",
                Self::CLIENT_ID,
                "--oidc-issuer",
                &self.issuer,
                "--oidc-ca",
            ])
            .arg(self.ca_file())
            .env("NO_PROXY", "127.0.0.1,localhost")
            .env("BERTH_CLIENT_SECRET", &self.client_secret);
    }
}
