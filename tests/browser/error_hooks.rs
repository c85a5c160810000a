//! An extension that records a page's errors in `window.faults`, from before its first script runs.

use std::{fs, path::Path};

use anyhow::Result;
use serde_json::json;

const HOOKS: &str = "window.faults = [];
    console.error = (message) => faults.push(String(message));
    addEventListener('error', (event) => faults.push(event.message));
    addEventListener('error', ({target}) => target.localName == 'script' && faults.push(`${target.src} did not load`), true);
    addEventListener('unhandledrejection', (event) => faults.push(String(event.reason)));
    addEventListener('securitypolicyviolation', (event) => faults.push(event.violatedDirective));";

/// Writes it to `folder`, and installs it through geckodriver's address for the session.
pub async fn install(session: &str, folder: &Path) -> Result<()> {
    let script =
        json!({"matches": ["<all_urls>"], "js": ["hooks.js"], "run_at": "document_start", "world": "MAIN"});
    let manifest =
        json!({"manifest_version": 2, "name": "Error hooks", "version": "1", "content_scripts": [script]});
    fs::create_dir(folder)?;
    fs::write(folder.join("manifest.json"), manifest.to_string())?;
    fs::write(folder.join("hooks.js"), HOOKS)?;
    let request = crate::support::http_client("").post(format!("{session}/moz/addon/install"));
    request.json(&json!({"path": folder, "temporary": true})).send().await?.error_for_status()?;
    Ok(())
}
