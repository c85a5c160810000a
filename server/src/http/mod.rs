//! The console's files and the HTTP API.

mod access;
mod assets;
mod extract;
mod live;
mod openapi;
mod problem;
mod reads;
mod routes;
mod views;
mod writes;

use std::sync::Arc;

use aide::openapi::OpenApi;
use axum::{
    Extension, Router,
    extract::{DefaultBodyLimit, Request},
    http::{HeaderValue, header},
    middleware::{from_fn, from_fn_with_state},
    routing::{any, get},
};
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
    let mut api = OpenApi::default();
    let guarded = routes::guarded().route("/api/{*unknown}", any(problem::no_such_route));
    let mut router = guarded
        .layer(from_fn_with_state((token.clone(), app.berth.clone()), access::require_token))
        .merge(routes::open())
        .finish_api(&mut api)
        .method_not_allowed_fallback(problem::wrong_method)
        .layer(Extension(Arc::new(openapi::document(&api))))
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
