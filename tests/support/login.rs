//! Logging in without a browser.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use reqwest::{Client, Method, RequestBuilder, Url};
use sandbox::{OidcProvider, Sandbox, User, text};

use super::{Berth, Reply, http_client};

/// Berth on an admin's kubeconfig, so that a call made in its own name would show.
pub async fn with_oidc(sandbox: &Sandbox, provider: &OidcProvider, address: &str) -> Result<Berth> {
    let mut command = Berth::command();
    command.args(["serve", "--no-controller", "--listen", address]);
    provider.configure(command.env("KUBECONFIG", sandbox.control_plane.kubeconfig(User::Admin)));
    Berth::start(&mut command).await
}

/// Keeps cookies by host, as a browser does, and so gives the same ones to Berths on two ports.
#[derive(Clone)]
pub struct CookieClient {
    client: Client,
    pub cookies: BTreeMap<(String, String), String>,
    /// Sent to Berth alone, as by a proxy in front of it.
    pub forwarded: Vec<(&'static str, &'static str)>,
}

impl CookieClient {
    pub fn new(ca: &str) -> Self {
        Self { client: http_client(ca), cookies: BTreeMap::new(), forwarded: Vec::new() }
    }

    async fn send(&mut self, url: &Url, mut request: RequestBuilder) -> Result<Reply> {
        let host = url.host_str().unwrap().to_owned();
        let own = self.cookies.iter().filter(|((site, _), _)| *site == host);
        let header = own.map(|((_, name), value)| format!("{name}={value}")).collect::<Vec<_>>().join("; ");
        for (name, value) in self.forwarded.iter().filter(|_| url.scheme() == "http") {
            request = request.header(*name, *value);
        }
        let reply = Reply::to(request.header("Cookie", header)).await?;
        for line in reply.headers.get_all("set-cookie") {
            let (name, value) = line.to_str()?.split(';').next().unwrap().split_once('=').unwrap();
            assert!(name.len() + value.len() < 4096, "browsers drop the cookie {name}");
            self.cookies.insert((host.clone(), name.to_owned()), value.to_owned());
        }
        self.cookies.retain(|_, value| !value.is_empty());
        Ok(reply)
    }

    pub async fn call(&mut self, method: Method, berth: &Berth, path: &str) -> Result<Reply> {
        let url = Url::parse(&format!("{}{path}", berth.origin()))?;
        self.send(&url, self.client.request(method, url.clone())).await
    }

    pub async fn get(&mut self, berth: &Berth, path: &str) -> Result<Reply> {
        self.call(Method::GET, berth, path).await
    }

    /// The user's name, or else the status.
    pub async fn user(&mut self, berth: &Berth) -> Result<String> {
        let reply = self.get(berth, "/api/v1/session").await?;
        Ok(reply.body["user"].as_str().map_or(reply.status.to_string(), str::to_owned))
    }

    /// Fills in the provider's pages, and returns the path that it sends the browser back to. Without a `user`, it cancels.
    pub async fn authorize(&mut self, berth: &Berth, query: &str, user: Option<&str>) -> Result<String> {
        let mut reply = self.get(berth, &format!("/auth/login{query}")).await?;
        let mut url = Url::parse(reply.header("location")).with_context(|| reply.body.to_string())?;
        for _ in 0..12 {
            url = url.join(reply.header("location"))?;
            if url.path() == "/auth/callback" {
                return Ok(format!("{}?{}", url.path(), url.query().unwrap()));
            }
            let prompt = if text(&reply.body).contains("value=\"consent\"") { "consent" } else { "login" };
            let request = match user {
                _ if reply.status != 200 => self.client.get(url.clone()),
                None => self.client.get(format!("{url}/abort")),
                Some(user) => self.client.post(url.clone()).form(&[
                    ("prompt", prompt),
                    ("login", user),
                    ("password", "any"),
                ]),
            };
            reply = self.send(&url, request).await?;
        }
        bail!("the provider ended with {}: {}", reply.status, reply.body)
    }

    pub async fn log_in(&mut self, berth: &Berth, user: &str) -> Result<Reply> {
        let callback = self.authorize(berth, "", Some(user)).await?;
        self.get(berth, &callback).await
    }
}
