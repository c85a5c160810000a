//! One control plane for all of a program's tests that need only a namespace.

use std::{
    process::{Child, Command, Stdio},
    thread,
};

use anyhow::{Context, Result};
use tokio::sync::{Mutex, oneshot};

use crate::{ControlPlane, Sandbox};

struct Shared {
    control_plane: ControlPlane,
    /// A static is never dropped. This removes the folder once the program's end closes its input.
    _cleaner: Child,
}

static SHARED: Mutex<Option<Shared>> = Mutex::const_new(None);

impl Sandbox {
    /// Like [`Self::inert`], with the name of a namespace that no other caller gets. The caller must change
    /// nothing outside its namespaces, and run no controller. It sees only the calls of its own users.
    pub async fn shared() -> Result<(Self, String)> {
        let mut shared = SHARED.lock().await;
        let shared = match &mut *shared {
            Some(running) => running,
            empty => empty.insert(start().await?),
        };
        let client = shared.control_plane.new_client()?;
        let namespace = client.uid.clone().context("a client has no uid")?;
        Ok((Self::on(client).await?, namespace))
    }
}

async fn start() -> Result<Shared> {
    let (sender, started) = oneshot::channel();
    // Processes end with the thread that started them, and each test's thread ends with the test.
    thread::spawn(move || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let _ = sender.send(runtime.map_err(Into::into).and_then(|it| it.block_on(Sandbox::inert())));
        loop {
            thread::park();
        }
    });
    let control_plane = started.await??.control_plane;
    let cleaner = Command::new("sh")
        .args(["-c", "trap '' INT; read -r _; rm -rf \"$0\""])
        .arg(control_plane.file(""))
        .stdin(Stdio::piped())
        .spawn()?;
    Ok(Shared { control_plane, _cleaner: cleaner })
}
