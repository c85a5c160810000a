//! The sandbox's users and their credentials.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::Result;
use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::json;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum User {
    Admin,
    /// May edit Subscriptions in the namespace "shop"
    Editor,
    /// May read everything that the console shows
    Viewer,
    /// Has no rights
    Guest,
    #[value(skip)]
    Standins,
}

impl User {
    const ALL: [Self; 5] = [Self::Admin, Self::Editor, Self::Viewer, Self::Guest, Self::Standins];

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub(crate) fn kubeconfig_in(self, folder: &Path) -> PathBuf {
        folder.join(format!("{}.kubeconfig", self.name()))
    }
}

/// A token for each user. RBAC can't tell two sets apart, and the audit log can, by their uid.
#[derive(Clone)]
pub struct Tokens {
    pub uid: String,
    by_user: [(User, String); User::ALL.len()],
}

impl Tokens {
    pub fn new(uid: String) -> Self {
        Self { uid, by_user: User::ALL.map(|user| (user, hex::encode(rand::random::<[u8; 16]>()))) }
    }

    /// As lines of the API server's token file.
    pub fn to_csv(&self) -> String {
        let line = |(user, token): &(User, String)| {
            let group =
                if matches!(user, User::Admin | User::Standins) { "system:masters" } else { "sandbox-users" };
            format!("{token},{},{},{group}\n", user.name(), self.uid)
        };
        self.by_user.iter().map(line).collect()
    }

    pub fn write_kubeconfigs(&self, folder: &Path, port: u16, ca: &str) -> Result<()> {
        for (user, token) in &self.by_user {
            let name = user.name();
            let cluster = json!({"server": format!("https://127.0.0.1:{port}"), "certificate-authority-data": BASE64_STANDARD.encode(ca)});
            let namespace = if *user == User::Editor { "shop" } else { "default" };
            let kubeconfig = json!({
                "apiVersion": "v1",
                "kind": "Config",
                "clusters": [{"name": "sandbox", "cluster": cluster}],
                "users": [{"name": name, "user": {"token": token}}],
                "contexts": [{"name": "sandbox", "context": {"cluster": "sandbox", "user": name, "namespace": namespace}}],
                "current-context": "sandbox",
            });
            fs::write(user.kubeconfig_in(folder), kubeconfig.to_string())?;
        }
        Ok(())
    }
}
