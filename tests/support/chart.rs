use std::path::PathBuf;

use anyhow::Result;
use sandbox::Sandbox;
use serde_json::json;

use super::shell;

pub const CHART: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../deploy/berth");

/// Installs the chart unless it is there, and returns a kubeconfig for its service account.
pub async fn install_chart(sandbox: &Sandbox, flags: &str) -> Result<PathBuf> {
    let kubeconfig = sandbox.control_plane.file("chart.kubeconfig");
    if kubeconfig.exists() {
        return Ok(kubeconfig);
    }
    let install = format!(
        "helm install berth '{CHART}' -n berth --create-namespace --disable-openapi-validation {flags} >&2"
    );
    let token = shell(sandbox, &format!("{install}\noc create token berth -n berth")).await?;
    sandbox.control_plane.kubeconfig_with("chart", json!({"token": token.trim()}), "berth")
}
