//! What `make demo` runs.

use std::{path::Path, process::Command, time::Duration};

use anyhow::{Result, ensure};
use rustix::process::Signal;
use sandbox::{Objects, eventually_within};

use super::{Berth, TOKEN};

/// It installs its operators one step after another, on cores that it shares with other tests and the lints.
const LONGEST_START: Duration = Duration::from_secs(240);
const KUBECONFIG: &str = "export KUBECONFIG=";

pub struct Demo {
    pub berth: Berth,
    pub kubeconfig: String,
    pub objects: Objects,
}

impl Demo {
    /// With operators and NodePools alone, which starts sooner.
    pub async fn start() -> Result<Self> {
        Self::with(&["--no-components"]).await
    }

    pub async fn with(flags: &[&str]) -> Result<Self> {
        let program = Path::new(env!("CARGO_BIN_EXE_berth")).with_file_name("berth-sandbox");
        let berth = Berth::spawn(
            Command::new(program).args(["--listen", "127.0.0.1:0"]).args(flags).env("BERTH_TOKEN", TOKEN),
        )?;
        eventually_within(LONGEST_START, "the demo's cluster", || async {
            let output = berth.process.output();
            ensure!(output.contains(KUBECONFIG), "{output}");
            Ok(())
        })
        .await?;
        let berth = berth.ready().await?;
        let kubeconfig = berth.line_after(KUBECONFIG).await?;
        Ok(Self { objects: Objects::connect(Path::new(&kubeconfig)).await?, berth, kubeconfig })
    }
}

impl Drop for Demo {
    /// Lets it remove its files, which being killed would not.
    fn drop(&mut self) {
        if self.berth.process.exit_status().is_none() && self.berth.process.signal(Signal::TERM).is_ok() {
            self.berth.process.wait();
        }
    }
}
