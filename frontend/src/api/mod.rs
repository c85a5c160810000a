//! Calls to Berth's API. Every failure comes back as a `Problem`.

mod outcome;
mod patch;
mod transport;
mod writes;

use gloo_net::http::{Request, Response};
use serde::de::DeserializeOwned;
use shared::api::{ChangedKind, Install, Namespaces, OperatorSummary, PackageId, Removal, Report, SignedIn};

pub use outcome::Writing;
pub use patch::Patch;
pub use transport::{NEEDS_SIGN_IN, Reply, resume_after_sign_in};
use transport::{SIGN_IN, body, send, send_once};
pub use writes::{SaveRequest, Saved, approve, install, install_crd, uninstall};

use crate::paths::{package_query, segment};

pub const POLICIES: &str = "/api/v1/policies";
pub const ISOLATION: &str = "/api/v1/isolation";
pub const NODES: &str = "/api/v1/nodes";
pub const WHAT_IF: &str = "/api/v1/what-if";
pub const SESSION: &str = "/api/v1/session";
pub const USABLE_NAMESPACES: &str = "/api/v1/usable-namespaces";
pub const NAMESPACES: &str = "/api/v1/namespaces";
pub const FROM_YAML: &str = "/api/v1/from-yaml";
pub const TO_YAML: &str = "/api/v1/to-yaml";
pub const NODE_GROUPS: &str = "/api/v1/node-groups";
pub const NODE_TRAITS: &str = "/api/v1/node-traits";

/// `None` means all namespaces.
fn scoped(namespace: Option<&str>, route: &str) -> String {
    namespace.map_or_else(
        || format!("/api/v1/{route}"),
        |namespace| format!("{NAMESPACES}/{}/{route}", segment(namespace)),
    )
}

fn object(namespace: &str, resource: &str, name: &str) -> String {
    format!("{}/{}", scoped(Some(namespace), resource), segment(name))
}

pub fn of_kind(kind: ChangedKind, namespace: &str, name: &str) -> String {
    match (kind, name) {
        (ChangedKind::SubscriptionPolicy, "") => POLICIES.to_owned(),
        (ChangedKind::SubscriptionPolicy, _) => format!("{POLICIES}/{}", segment(name)),
        (ChangedKind::Component(kind), _) => {
            below(&components(Some(namespace)), &format!("{}/{}", kind.name(), segment(name)))
        }
        (ChangedKind::Job, _) => scoped(Some(namespace), "stuck-unpack-jobs"),
        _ => object(namespace, kind.plural(), name),
    }
}

pub fn components(namespace: Option<&str>) -> String {
    format!("/api/v1/components?namespace={}", segment(namespace.unwrap_or_default()))
}

/// The address with `route` added to its path, and any query kept.
pub fn below(url: &str, route: &str) -> String {
    let (path, query) = url.split_at(url.find('?').unwrap_or(url.len()));
    format!("{path}{}{route}{query}", if route.is_empty() { "" } else { "/" })
}

pub fn operators(namespace: Option<&str>) -> String {
    scoped(namespace, "operators")
}

pub fn overview(namespace: Option<&str>) -> String {
    scoped(namespace, "overview")
}

pub fn catalog(namespace: Option<&str>) -> String {
    scoped(namespace, "catalog")
}

pub fn package(namespace: Option<&str>, id: &PackageId) -> String {
    format!("{}/package?{}", catalog(namespace), package_query(id))
}

pub fn package_icon(namespace: Option<&str>, id: &PackageId) -> String {
    object(namespace.unwrap_or(&id.catalog_namespace), "packagemanifests", &id.name) + "/icon"
}

pub fn env_sources(namespace: &str) -> String {
    scoped(Some(namespace), "env-sources")
}

pub fn install_site(namespace: &str) -> String {
    scoped(Some(namespace), "install-site")
}

pub fn subscription(namespace: &str, name: &str) -> String {
    object(namespace, "subscriptions", name)
}

pub fn pools(namespace: Option<&str>) -> String {
    scoped(namespace, "nodepools")
}

pub fn pool(namespace: &str, name: &str) -> String {
    object(namespace, "nodepools", name)
}

pub fn csv(namespace: &str, name: &str) -> String {
    object(namespace, "clusterserviceversions", name)
}

pub fn icon(operator: &OperatorSummary) -> Option<String> {
    operator.csv.as_ref().filter(|_| operator.has_icon).map(|name| csv(&operator.namespace, name) + "/icon")
}

pub async fn get<T: DeserializeOwned>(url: impl AsRef<str>) -> Reply<T> {
    body(send(|| Request::get(url.as_ref()).build()).await?).await
}

/// Returns the report and the ETag.
pub async fn preview(url: &str, patch: &Patch, etag: &str) -> Reply<(Report, String)> {
    tagged(send(|| patch.request(url, "fit=false&dryRun=true", etag)).await?).await
}

async fn tagged(response: Response) -> Reply<(Report, String)> {
    let etag = response.headers().get("ETag").unwrap_or_default();
    Ok((body(response).await?, etag))
}

/// For a route that changes nothing.
pub async fn post<T: DeserializeOwned>(url: &str, payload: serde_json::Value) -> Reply<T> {
    body(send(|| Request::post(url).json(&payload)).await?).await
}

const EXPORT: &str = "fit=false&dryRun=true&export=true";

pub async fn export(url: String, patch: Patch) -> Reply<Report> {
    body(send(|| patch.request(&url, EXPORT, "*")).await?).await
}

pub async fn export_install(namespace: String, request: Install) -> Reply<Report> {
    post(&format!("{}?{EXPORT}", scoped(Some(&namespace), "subscriptions")), serde_json::json!(request)).await
}

pub async fn preview_install(namespace: String, request: Install) -> Reply<Report> {
    let url = format!("{}?fit=false&dryRun=true", scoped(Some(&namespace), "subscriptions"));
    post(&url, serde_json::json!(request)).await
}

pub async fn preview_removal(url: String) -> Reply<Removal> {
    body(send(|| Request::delete(&format!("{url}?dryRun=true")).build()).await?).await
}

/// For those who are not signed in, so a 401 is its answer.
pub async fn sign_in(request: serde_json::Value) -> Reply<SignedIn> {
    body(send_once(Request::post(SIGN_IN).json(&request)).await?).await
}

pub async fn sign_out() -> Reply<SignedIn> {
    body(send(|| Request::delete(SIGN_IN).build()).await?).await
}

#[derive(Clone, Default)]
pub struct KnownNamespaces {
    pub names: Vec<String>,
    pub is_complete: bool,
}

/// All of them or, for a user who may not list those, the ones that they may use.
pub async fn known_namespaces() -> KnownNamespaces {
    let listed = get::<Namespaces>(NAMESPACES).await;
    let is_complete = listed.is_ok();
    let listed = match listed {
        Err(problem) if problem.status == 403 => get(USABLE_NAMESPACES).await,
        listed => listed,
    };
    KnownNamespaces { names: listed.unwrap_or_default().names, is_complete }
}
