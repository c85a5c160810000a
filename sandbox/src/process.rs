//! Child processes that never outlive their owner.

use std::{
    fs::{self, File},
    net::{Ipv4Addr, TcpListener},
    path::{Path, PathBuf},
    process::{Child, Command, ExitStatus, Stdio},
};

use anyhow::{Context, Result, bail};
use rustix::process::{Pid, Signal, kill_process};

/// Killed when dropped.
pub struct Process {
    child: Child,
    log: Option<PathBuf>,
}

impl Process {
    pub fn spawn(command: &mut Command) -> Result<Self> {
        end_with_parent(command);
        let program = command.get_program().display().to_string();
        let child = command
            .stdin(Stdio::null())
            .spawn()
            .with_context(|| format!("can't start {program}; `make` installs it"))?;
        Ok(Self { child, log: None })
    }

    /// With all its output in the file `log`.
    pub fn logged(command: &mut Command, log: &Path) -> Result<Self> {
        let file = File::create(log)?;
        let mut process = Self::spawn(command.stdout(file.try_clone()?).stderr(file))?;
        process.log = Some(log.to_owned());
        Ok(process)
    }

    pub fn output(&self) -> String {
        self.log.as_ref().and_then(|log| fs::read_to_string(log).ok()).unwrap_or_default()
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn signal(&self, signal: Signal) -> Result<()> {
        Ok(kill_process(Pid::from_child(&self.child), signal)?)
    }

    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok().flatten()
    }

    pub fn wait(&mut self) {
        // Fails only where it has been waited for already.
        let _ = self.child.wait();
    }

    pub fn ensure_running(&mut self) -> Result<()> {
        let Some(status) = self.exit_status() else { return Ok(()) };
        let output = self.output();
        let mut last_lines: Vec<&str> = output.lines().rev().take(10).collect();
        last_lines.reverse();
        bail!("a process ended with {status}:\n{}", last_lines.join("\n"))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Fails only where it has ended already.
        let _ = self.child.kill();
        self.wait();
    }
}

/// Covers a parent that is killed outright, and so drops nothing.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn end_with_parent(command: &mut Command) {
    use std::os::unix::process::CommandExt;
    // SAFETY: the closure makes one system call, and neither allocates nor locks.
    unsafe {
        command.pre_exec(|| Ok(rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?));
    }
}

#[cfg(not(target_os = "linux"))]
fn end_with_parent(_: &mut Command) {}

/// A loopback port that was free a moment ago.
pub fn free_port() -> Result<u16> {
    Ok(TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port())
}
