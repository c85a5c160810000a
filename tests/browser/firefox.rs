//! Firefox and its driver. Starting one takes seconds, so a test leaves its own, emptied, to the next.

use std::{
    env,
    path::PathBuf,
    process::{Child, Command, Stdio},
    sync::{LazyLock, Mutex},
};

use anyhow::{Context, Result, ensure};
use fantoccini::{Client, ClientBuilder};
use hyper_util::client::legacy::connect::HttpConnector;
use sandbox::{Process, eventually, free_port};
use serde_json::json;
use tempfile::TempDir;
use tokio::runtime::{Builder, Runtime};

use super::error_hooks;

/// A test's own thread and runtime end with it, and would take the driver and its connection along.
static RUNTIME: LazyLock<Runtime> =
    LazyLock::new(|| Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap());
static SPARE: Mutex<Vec<Firefox>> = Mutex::new(Vec::new());

pub struct Firefox {
    pub client: Client,
    pub toolchain: PathBuf,
    dark: bool,
    _driver: Process,
    /// Firefox outlives its driver. This ends it and removes its profile, once its input is closed.
    _cleaner: Child,
}

impl Firefox {
    pub async fn take(dark: bool) -> Result<Self> {
        let spare = SPARE.lock().unwrap().extract_if(.., |it| it.dark == dark).next();
        match spare {
            Some(firefox) => Ok(firefox),
            None => RUNTIME.spawn(Self::start(dark)).await?,
        }
    }

    /// One that can't be emptied is ended.
    pub fn give_back(self) {
        RUNTIME.spawn(async {
            if self.empty().await.is_ok() {
                SPARE.lock().unwrap().push(self);
            }
        });
    }

    /// Leaves one new tab, and no cookie of Berth's. Berth stores nothing else in a browser.
    async fn empty(&self) -> Result<()> {
        let client = &self.client;
        ensure!(
            client.current_url().await?.host_str() == Some("127.0.0.1"),
            "Berth's cookies are out of reach"
        );
        client.release_actions().await?;
        client.delete_all_cookies().await?;
        let (used, fresh) = (client.windows().await?, client.new_window(true).await?.handle);
        for window in used {
            client.switch_to_window(window).await?;
            client.close_window().await?;
        }
        Ok(client.switch_to_window(fresh).await?)
    }

    async fn start(dark: bool) -> Result<Self> {
        let path = env::var_os("PATH").unwrap_or_default();
        let bin = env::split_paths(&path)
            .find(|dir| dir.join("geckodriver").exists())
            .context("no geckodriver; run the tests with `make test`")?;
        let (port, profile) = (free_port()?, TempDir::new()?);
        let mut command = Command::new(bin.join("geckodriver"));
        command
            .args(["--host=127.0.0.1", &format!("--port={port}"), "--websocket-port=0", "--profile-root"])
            .arg(profile.path());
        command.env("LD_LIBRARY_PATH", bin.with_file_name("lib")).env("HOME", profile.path());
        let driver = Process::logged(&mut command, &profile.path().join("geckodriver.log"))?;

        let prefs = json!({
            "layout.css.prefers-color-scheme.content-override": u8::from(!dark),
            "network.proxy.type": 0,
            "ui.prefersReducedMotion": 1,
            // Spare processes, and optimising a debug build's wasm, take CPU time from the other tests.
            "dom.ipc.processPrelaunch.enabled": false,
            "browser.newtab.preload": false,
            "javascript.options.wasm_optimizingjit": !cfg!(debug_assertions),
            // So does painting without a GPU. The benchmarks keep the usual rate.
            "layout.frame_rate": if cfg!(debug_assertions) { 10 } else { -1 },
            "ui.caretBlinkTime": 0,
        });
        let capabilities = json!({
            "acceptInsecureCerts": true,
            // On a busy machine, axe needs more than the default 30 seconds for a long page.
            "timeouts": {"script": 300_000},
            "moz:firefoxOptions": {"args": ["-headless"], "prefs": prefs},
        });
        let mut builder = ClientBuilder::new(HttpConnector::new());
        builder.capabilities(serde_json::from_value(capabilities)?);
        let address = format!("http://127.0.0.1:{port}");
        let client = eventually("Firefox", || async { Ok(builder.connect(&address).await?) })
            .await
            .with_context(|| driver.output())?;
        let id =
            client.capabilities().and_then(|all| all.get("moz:processID")?.as_u64()).context("no process")?;
        let (session, profile) = (client.session_id().await?.context("no session")?, profile.keep());
        let cleaner = Command::new("sh")
            .args(["-c", "trap '' INT; read -r _; kill -9 $0; rm -rf \"$1\"", &id.to_string()])
            .arg(&profile)
            .stdin(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        error_hooks::install(&format!("{address}/session/{session}"), &profile.join("hooks")).await?;
        Ok(Self { client, toolchain: bin.with_file_name(""), dark, _driver: driver, _cleaner: cleaner })
    }
}
