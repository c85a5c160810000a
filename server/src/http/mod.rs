//! The console's files and the HTTP API.

mod access;
mod assets;
mod extract;
mod live;
mod problem;
mod reads;
mod views;
mod writes;

use std::sync::Arc;

use axum::{
    Router,
    extract::{DefaultBodyLimit, Request},
    http::{HeaderValue, header},
    middleware::{from_fn, from_fn_with_state},
    routing::{any, delete, get, patch, post},
};
use shared::api::{Installation, Isolation, Operators, Overview, PoolView, Pools, SubscriptionView};
use tokio_util::sync::CancellationToken;
use tower_http::{set_header::SetResponseHeaderLayer, trace::TraceLayer};

pub use access::LaunchToken;

use crate::usecases::Berth;

const CSP: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self' data:; \
                   font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

#[derive(Clone)]
pub struct App {
    pub berth: Berth,
    pub banner: Option<String>,
    /// Ends the live routes, which would otherwise hold up a shutdown.
    pub stop: CancellationToken,
}

pub fn router(app: App, token: LaunchToken) -> Router {
    let token = Arc::new(token);
    let mut router = Router::new()
        .nest("/api", api().layer(from_fn_with_state(token.clone(), access::require_token)))
        .route("/healthz", get("ok\n"))
        .route("/readyz", get(reads::ready))
        .route("/assets/{*path}", get(assets::file))
        .fallback_service(get(assets::page).layer(from_fn_with_state(token, access::admit_browser)))
        .layer(DefaultBodyLimit::max(extract::LARGEST_BODY))
        .layer(from_fn(access::refuse_foreign));
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, CSP),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        router = router.layer(SetResponseHeaderLayer::if_not_present(name, HeaderValue::from_static(value)));
    }
    // The path alone: the query can hold the launch token.
    let span = |request: &Request| tracing::info_span!("request", method = %request.method(), path = request.uri().path());
    router.layer(TraceLayer::new_for_http().make_span_with(span)).with_state(app)
}

fn api() -> Router<App> {
    let subscription = |rest: &str| format!("/v1/namespaces/{{namespace}}/subscriptions/{{name}}{rest}");
    Router::new()
        .merge(views::routes::<Overview>("/v1/overview"))
        .merge(views::routes::<Overview>("/v1/namespaces/{namespace}/overview"))
        .merge(views::routes::<Operators>("/v1/operators"))
        .merge(views::routes::<Operators>("/v1/namespaces/{namespace}/operators"))
        .merge(views::routes::<SubscriptionView>(&subscription("")))
        .merge(views::routes::<Installation>(&subscription("/installation")))
        .merge(views::routes::<Pools>("/v1/nodepools"))
        .merge(views::routes::<Pools>("/v1/namespaces/{namespace}/nodepools"))
        .merge(views::routes::<PoolView>("/v1/namespaces/{namespace}/nodepools/{name}"))
        .merge(views::routes::<Isolation>("/v1/isolation"))
        .route("/v1/namespaces/{namespace}/nodepools/{name}/placement", patch(writes::placement))
        .route("/v1/session", get(reads::session))
        .route("/v1/node-groups", get(reads::fleet))
        .route("/v1/namespaces/{namespace}/nodepools/{name}/forecast", get(reads::pool_forecast))
        .route(&subscription("/forecast"), get(reads::subscription_forecast))
        .route("/v1/node-traits", get(reads::node_traits))
        .route("/v1/catalog", get(reads::catalog))
        .route("/v1/catalog/package", get(reads::package))
        .route("/v1/namespaces/{namespace}/catalog", get(reads::catalog))
        .route("/v1/namespaces/{namespace}/catalog/package", get(reads::package))
        .route("/v1/namespaces/{namespace}/packagemanifests/{name}/icon", get(reads::package_icon))
        .route("/v1/namespaces/{namespace}/env-sources", get(reads::env_sources))
        .route("/v1/namespaces/{namespace}/install-site", get(reads::install_site))
        .route("/v1/namespaces/{namespace}/installplans/{name}/approval", post(writes::approve))
        .route("/v1/namespaces/{namespace}/subscriptions", post(writes::install))
        .route("/v1/namespaces", get(reads::namespaces))
        .route(
            "/v1/namespaces/{namespace}/clusterserviceversions/{name}",
            get(reads::csv).delete(writes::delete_csv),
        )
        .route("/v1/namespaces/{namespace}/clusterserviceversions/{name}/icon", get(reads::icon))
        .route(&subscription(""), delete(writes::uninstall))
        .route(&subscription("/channels"), get(reads::channels))
        .route(&subscription("/config"), patch(writes::config))
        .route(&subscription("/inheritance"), patch(writes::inheritance))
        .route(&subscription("/updates"), patch(writes::updates))
        .route("/{*unknown}", any(problem::no_such_route))
        .method_not_allowed_fallback(problem::wrong_method)
}
