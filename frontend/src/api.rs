//! Calls to Berth's API. Every failure comes back as a [`Problem`].

use gloo_net::http::{Request, Response};
use serde::de::DeserializeOwned;
use shared::api::{Edit, Problem, Report};

use crate::paths::segment;

pub type Reply<T> = Result<T, Problem>;

pub const SESSION: &str = "/api/v1/session";
pub const NAMESPACES: &str = "/api/v1/namespaces";
pub const NODE_TRAITS: &str = "/api/v1/node-traits";

pub fn operators(namespace: Option<&str>) -> String {
    namespace.map_or_else(
        || "/api/v1/operators".to_owned(),
        |namespace| format!("{NAMESPACES}/{}/operators", segment(namespace)),
    )
}

pub fn subscription(namespace: &str, name: &str) -> String {
    format!("{NAMESPACES}/{}/subscriptions/{}", segment(namespace), segment(name))
}

pub fn csv(namespace: &str, name: &str) -> String {
    format!("{NAMESPACES}/{}/clusterserviceversions/{}", segment(namespace), segment(name))
}

pub async fn get<T: DeserializeOwned>(url: impl AsRef<str>) -> Reply<T> {
    body(Request::get(url.as_ref()).send().await.map_err(|_| no_server())?).await
}

/// Returns the report and the new ETag.
pub async fn save(subscription_url: &str, edit: &Edit, etag: &str, dry_run: bool) -> Reply<(Report, String)> {
    let request = Request::patch(&format!("{subscription_url}/{}?dryRun={dry_run}", edit.route()))
        .header("If-Match", etag);
    let response = request.json(edit).map_err(|_| no_server())?.send().await.map_err(|_| no_server())?;
    let etag = response.headers().get("ETag").unwrap_or_default();
    Ok((body(response).await?, etag))
}

pub fn no_server() -> Problem {
    Problem::new(0, "No connection to Berth", "Check that berth serve is still running.")
}

async fn body<T: DeserializeOwned>(response: Response) -> Reply<T> {
    let unexpected = |error| Problem::new(response.status(), "Unexpected answer from Berth", error);
    match response.ok() {
        true => response.json().await.map_err(unexpected),
        false => Err(response.json().await.unwrap_or_else(unexpected)),
    }
}
