//! The binary under test.

use std::{
    path::Path,
    process::{Command, ExitStatus, Stdio},
};

use anyhow::{Context, Result};
use reqwest::{Method, RequestBuilder, header::HeaderMap};
use rustix::process::Signal;
use sandbox::{Process, Sandbox, User, eventually, items, text};
use serde_json::Value;
use tempfile::NamedTempFile;
use tokio::io::AsyncWriteExt;

/// With characters that a link must escape and a cookie can't hold.
pub const TOKEN: &str = "a+b/c;d=&e";

pub struct Berth {
    pub process: Process,
    /// What it printed. Empty for a controller.
    pub link: String,
    _log: NamedTempFile,
}

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Value,
}

/// What a command that has ended left.
#[derive(Debug)]
pub struct Ended {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Ended {
    /// Waits without holding up the stand-ins, which share the test's thread.
    pub async fn of(command: Command, input: &str) -> Result<Self> {
        let mut child = tokio::process::Command::from(command)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn()?;
        child.stdin.take().unwrap().write_all(input.as_bytes()).await?;
        let output = child.wait_with_output().await?;
        Ok(Self {
            code: output.status.code().unwrap(),
            out: String::from_utf8(output.stdout)?,
            err: String::from_utf8(output.stderr)?,
        })
    }
}

impl Berth {
    /// Runs a command as the admin, to its end.
    pub async fn run(sandbox: &Sandbox, arguments: &[&str]) -> Result<Ended> {
        Self::run_with(sandbox, arguments, "").await
    }

    pub async fn run_with(sandbox: &Sandbox, arguments: &[&str], input: &str) -> Result<Ended> {
        let mut command = Self::command();
        command.args(arguments).env("KUBECONFIG", sandbox.control_plane.kubeconfig(User::Admin));
        Ended::of(command, input).await
    }

    pub fn command() -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_berth"));
        command
            .env("BERTH_TOKEN", TOKEN)
            .env("BERTH_COOKIE_SECRET", TOKEN.repeat(4))
            .env("NO_PROXY", "127.0.0.1")
            .env_remove("RUST_LOG");
        command
    }

    /// The API alone, so that whatever changes is the save's doing.
    pub async fn api(sandbox: &Sandbox, user: User) -> Result<Self> {
        Self::serve(&sandbox.control_plane.kubeconfig(user), &["--no-controller"]).await
    }

    pub async fn with_controller(sandbox: &Sandbox) -> Result<Self> {
        Self::serve(&sandbox.control_plane.kubeconfig(User::Admin), &[]).await
    }

    pub async fn serve(kubeconfig: &Path, flags: &[&str]) -> Result<Self> {
        Self::serve_at("127.0.0.1:0", kubeconfig, flags).await
    }

    pub async fn serve_at(address: &str, kubeconfig: &Path, flags: &[&str]) -> Result<Self> {
        Self::start(
            Self::command()
                .args(["serve", "--listen", address])
                .args(flags)
                .arg("--kubeconfig")
                .arg(kubeconfig),
        )
        .await
    }

    /// With no more rights than the chart gives it.
    pub async fn controller(sandbox: &Sandbox) -> Result<Self> {
        let berth = Self::controller_on(&super::install_chart(sandbox, "").await?, &[])?;
        berth.line_after("the controller is watching").await?;
        Ok(berth)
    }

    pub fn controller_on(kubeconfig: &Path, flags: &[&str]) -> Result<Self> {
        Self::spawn(Self::command().arg("controller").args(flags).env("KUBECONFIG", kubeconfig))
    }

    /// For a team, itself started on an admin's client certificate.
    pub async fn for_team(sandbox: &Sandbox, flags: &[&str]) -> Result<Self> {
        Self::serve(
            &sandbox.control_plane.certified_kubeconfig()?,
            &[&["--auth", "token", "--no-controller"], flags].concat(),
        )
        .await
    }

    /// For a team, under a shell's `ulimit` commands.
    pub async fn limited(sandbox: &Sandbox, limits: &str, flags: &str) -> Result<Self> {
        let mut command = Command::new("sh");
        command.args([
            "-c",
            &format!("{limits} && exec \"$0\" serve --auth token --listen 127.0.0.1:0 {flags}"),
            env!("CARGO_BIN_EXE_berth"),
        ]);
        Self::start(
            command
                .env("NO_PROXY", "127.0.0.1")
                .env("KUBECONFIG", sandbox.control_plane.kubeconfig(User::Admin)),
        )
        .await
    }

    /// Runs a command that prints the console's link.
    pub async fn start(command: &mut Command) -> Result<Self> {
        Self::spawn(command)?.ready().await
    }

    pub async fn ready(mut self) -> Result<Self> {
        self.link = self.line_after("Berth is ready: ").await?;
        Ok(self)
    }

    pub fn spawn(command: &mut Command) -> Result<Self> {
        let log = NamedTempFile::new()?;
        Ok(Self { process: Process::logged(command, log.path())?, link: String::new(), _log: log })
    }

    /// Waits for a line of output with `start` in it, and returns the rest of that line.
    pub async fn line_after(&self, start: &str) -> Result<String> {
        eventually(start, || async {
            let output = self.process.output();
            let rest = output.split_once(start).and_then(|(_, rest)| rest.split_once('\n'));
            Ok(rest.with_context(|| output.clone())?.0.to_owned())
        })
        .await
    }

    pub async fn stop(&mut self, signal: Signal) -> Result<ExitStatus> {
        self.process.signal(signal)?;
        self.exit_status().await
    }

    pub async fn exit_status(&mut self) -> Result<ExitStatus> {
        eventually("the process to end", || {
            std::future::ready(self.process.exit_status().context("it is running"))
        })
        .await
    }

    pub fn origin(&self) -> &str {
        self.link.rsplit_once('/').unwrap().0
    }

    pub fn anonymous(&self, method: Method, path: &str) -> RequestBuilder {
        super::http_client("").request(method, format!("{}{path}", self.origin()))
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.anonymous(method, path).bearer_auth(TOKEN)
    }

    pub async fn get(&self, path: &str) -> Result<Reply> {
        Reply::to(self.request(Method::GET, path)).await
    }

    pub async fn patch(&self, path: &str, body: &Value) -> Result<Reply> {
        Reply::to(self.request(Method::PATCH, path).json(body)).await
    }

    pub async fn patch_if(&self, etag: &str, path: &str, body: &Value) -> Result<Reply> {
        Reply::to(self.request(Method::PATCH, path).header("If-Match", etag).json(body)).await
    }
}

impl Reply {
    pub async fn to(request: RequestBuilder) -> Result<Self> {
        let response = request.send().await?;
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        let body = response.text().await?;
        Ok(Self { status, headers, body: serde_json::from_str(&body).unwrap_or(body.into()) })
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    /// A report's changes as "name outcome".
    #[track_caller]
    pub fn outcomes(&self) -> Vec<String> {
        assert_eq!(self.status, 200, "{}", self.body);
        items(&self.body["changes"])
            .iter()
            .map(|change| format!("{} {}", text(&change["name"]), text(&change["outcome"])))
            .collect()
    }

    /// A problem document's status and title.
    #[track_caller]
    pub fn problem(&self) -> (u16, &str) {
        assert_eq!(self.header("content-type"), "application/problem+json", "{}", self.body);
        (self.status, text(&self.body["title"]))
    }
}
