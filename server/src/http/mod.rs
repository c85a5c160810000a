//! The console's files and the HTTP API.

mod access;
mod assets;
mod components;
mod connections;
mod extract;
mod limits;
mod listen;
mod live;
mod openapi;
mod policies;
mod probes;
mod problem;
mod reads;
mod routes;
mod views;
mod writes;

use std::{sync::Arc, time::Duration};

use aide::openapi::OpenApi;
use axum::{
    Extension, Router,
    extract::{DefaultBodyLimit, FromRef, Request},
    http::{HeaderValue, header},
    middleware::from_fn_with_state,
    routing::{any, get},
};
use tokio_util::sync::CancellationToken;
use tower_http::{set_header::SetResponseHeaderLayer, trace::TraceLayer};

pub use access::{Access, Issuer, LaunchToken, Origins, Provider, Tokens};
pub use limits::Streams;
pub use listen::{Listener, TlsFiles};
pub use probes::Probes;

use crate::{controller::Status, usecases::Berth};

const CSP: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self' data:; \
    font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

#[derive(Clone)]
pub struct App {
    /// With Berth's own credentials. Handlers get the caller's from the access layer instead.
    pub own: Berth,
    pub access: Arc<Access>,
    pub origins: Arc<Origins>,
    pub controller: Status,
    pub streams: Streams,
    pub banner: Option<String>,
    pub cluster_name: Option<String>,
    /// Ends the live routes, which would otherwise hold up a shutdown.
    pub stop: CancellationToken,
}

impl FromRef<App> for Probes {
    fn from_ref(app: &App) -> Self {
        Self { cluster: app.own.cluster.clone(), controller: app.controller.clone() }
    }
}

/// A request may take at most `longest`.
pub fn router(app: App, longest: Duration) -> Router {
    let mut api = OpenApi::default();
    let mut router = routes::guarded()
        .route("/api/{*unknown}", any(problem::no_such_route))
        .layer(from_fn_with_state(app.clone(), access::require_caller))
        .merge(routes::open())
        .finish_api(&mut api)
        .method_not_allowed_fallback(problem::wrong_method)
        .layer(Extension(Arc::new(openapi::document(&api))))
        .route(access::login::LOGIN, get(access::login::begin))
        .route(access::login::CALLBACK, get(access::login::finish))
        .route("/assets/{*path}", get(assets::file))
        .fallback_service(get(assets::page).layer(from_fn_with_state(app.clone(), access::admit_browser)))
        .layer(DefaultBodyLimit::max(extract::LARGEST_BODY))
        .layer(from_fn_with_state(app.clone(), access::refuse_foreign))
        .layer(from_fn_with_state(longest, limits::time));
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, CSP),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        router = router.layer(SetResponseHeaderLayer::if_not_present(name, HeaderValue::from_static(value)));
    }
    // The path alone: the query can hold the launch token, or a login's code.
    let span = |request: &Request| tracing::info_span!("request", method = %request.method(), path = request.uri().path());
    router.layer(TraceLayer::new_for_http().make_span_with(span)).with_state(app)
}

/// The probes and the metrics, for a controller that has no console.
pub fn probe_router(probes: Probes) -> Router {
    Router::from(routes::probes()).with_state(probes)
}
