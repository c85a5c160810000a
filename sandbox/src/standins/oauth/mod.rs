//! OpenShift's OAuth server, behind a router with a certificate of its own, and the API server's part in a login.

mod api_server;
mod flow;

use std::{
    collections::HashMap,
    fs,
    net::TcpListener,
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use anyhow::Result;
use axum::Router;
use axum_server::{Handle, tls_rustls::RustlsConfig};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::{Objects, Pki, Sandbox, User, crds};

pub struct OAuthServer {
    pub origin: String,
    /// The router's, which is not the API server's.
    pub ca: String,
    /// For Berth: it reaches an API server that knows of this OAuth server, as a user with no rights of its own.
    pub kubeconfig: PathBuf,
    state: Arc<State>,
    oauth: Handle<std::net::SocketAddr>,
    api_server: Handle<std::net::SocketAddr>,
}

struct State {
    objects: Objects,
    codes: Mutex<HashMap<String, flow::Code>>,
    /// The sandbox's own token for each user, by the name of an OAuthAccessToken.
    access_tokens: Mutex<HashMap<String, String>>,
    users: HashMap<String, String>,
}

impl OAuthServer {
    pub async fn start(sandbox: &Sandbox) -> Result<Self> {
        let (plane, objects, router) = (&sandbox.control_plane, &sandbox.objects, Pki::new()?);
        crds::install(objects, "oauth", false).await?;
        publish(objects, &router.ca).await?;
        let users =
            [User::Admin, User::Editor, User::Viewer].map(|user| Ok((user.name(), plane.token(user)?)));
        let state = Arc::new(State {
            objects: objects.clone(),
            codes: Mutex::default(),
            access_tokens: Mutex::default(),
            users: users.into_iter().collect::<Result<_>>()?,
        });
        let (origin, oauth) = serve(&router, flow::routes().with_state(state.clone())).await?;
        let routes = api_server::routes(&origin, &plane.kubeconfig(User::Guest), state.clone()).await?;
        let (address, api_server) = serve(&plane.pki, routes).await?;
        let (mut settings, kubeconfig) = (plane.settings(User::Guest)?, plane.file("openshift.kubeconfig"));
        settings["clusters"][0]["cluster"]["server"] = address.into();
        fs::write(&kubeconfig, settings.to_string())?;
        Ok(Self { origin, ca: router.ca, kubeconfig, state, oauth, api_server })
    }

    pub fn access_tokens(&self) -> usize {
        lock(&self.state.access_tokens).len()
    }

    pub fn expire_access_tokens(&self) {
        lock(&self.state.access_tokens).clear();
    }

    /// The API server goes on.
    pub fn stop(&self) {
        self.oauth.shutdown();
    }
}

impl Drop for OAuthServer {
    fn drop(&mut self) {
        self.stop();
        self.api_server.shutdown();
    }
}

/// Where any authenticated user can read it.
async fn publish(objects: &Objects, ca: &str) -> Result<()> {
    let (rbac, name) = ("rbac.authorization.k8s.io/v1", "oauth-serving-cert");
    let metadata = json!({"name": name, "namespace": "openshift-config-managed"});
    let rule = json!({"apiGroups": [""], "resources": ["configmaps"], "resourceNames": [name], "verbs": ["get", "list", "watch"]});
    for object in [
        json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": metadata["namespace"]}}),
        json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"ca-bundle.crt": ca}}),
        json!({"apiVersion": rbac, "kind": "Role", "metadata": metadata, "rules": [rule]}),
        json!({
            "apiVersion": rbac, "kind": "RoleBinding", "metadata": metadata,
            "roleRef": {"kind": "Role", "name": name}, "subjects": [{"kind": "Group", "name": "system:authenticated"}],
        }),
    ] {
        objects.ensure(&object).await?;
    }
    Ok(())
}

async fn serve(pki: &Pki, routes: Router) -> Result<(String, Handle<std::net::SocketAddr>)> {
    let (listener, handle) = (TcpListener::bind("127.0.0.1:0")?, Handle::new());
    listener.set_nonblocking(true)?;
    let origin = format!("https://localhost:{}", listener.local_addr()?.port());
    let tls =
        RustlsConfig::from_pem(pki.certificate.clone().into_bytes(), pki.key.clone().into_bytes()).await?;
    tokio::spawn(
        axum_server::from_tcp_rustls(listener, tls)?.handle(handle.clone()).serve(routes.into_make_service()),
    );
    Ok((origin, handle))
}

fn hashed(text: &str) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(text))
}

/// The name of a token's OAuthAccessToken; `None` for any other kind of token.
fn object_name(token: &str) -> Option<String> {
    Some(format!("sha256~{}", hashed(token.strip_prefix("sha256~")?)))
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
