//! The views that can be read once, or followed.

use axum::{
    Json, Router,
    extract::{FromRequestParts, State},
    http::header,
    response::IntoResponse,
    routing::get,
};
use serde::Serialize;
use shared::api::{Installation, Isolation, Operators, Overview, PoolView, Pools, SubscriptionView};

use super::{
    App,
    extract::{Named, Scope},
    live::events,
    problem::ApiError,
};
use crate::usecases::{Berth, Result};

pub trait View: Serialize + Sized + Send + 'static {
    /// What it is a view of.
    type Of: FromRequestParts<App> + Clone + Send + 'static;

    fn read(berth: Berth, of: Self::Of) -> impl Future<Output = Result<Self>> + Send;

    fn etag(&self) -> Option<&str> {
        None
    }
}

/// `path`, and the same under `/v1/live`. A suffix would hide an object that is named "live".
pub fn routes<V: View>(path: &str) -> Router<App> {
    let once = async |State(app): State<App>, of| {
        let view = V::read(app.berth, of).await?;
        Ok::<_, ApiError>(
            (view.etag().map(|etag| [(header::ETAG, etag.to_owned())]), Json(view)).into_response(),
        )
    };
    let live = async |State(app): State<App>, of: V::Of| {
        events(&app, app.berth.follow(move |berth| V::read(berth, of.clone())))
    };
    Router::new().route(path, get(once)).route(&path.replacen("/v1", "/v1/live", 1), get(live))
}

impl View for Overview {
    type Of = Scope;

    async fn read(berth: Berth, Scope(namespace): Scope) -> Result<Self> {
        berth.overview(namespace.as_deref()).await
    }
}

impl View for Operators {
    type Of = Scope;

    async fn read(berth: Berth, Scope(namespace): Scope) -> Result<Self> {
        berth.operators(namespace.as_deref()).await
    }
}

impl View for SubscriptionView {
    type Of = Named;

    async fn read(berth: Berth, of: Named) -> Result<Self> {
        berth.subscription(&of.namespace, &of.name).await
    }

    fn etag(&self) -> Option<&str> {
        Some(&self.etag)
    }
}

impl View for Installation {
    type Of = Named;

    async fn read(berth: Berth, of: Named) -> Result<Self> {
        berth.installation(&of.namespace, &of.name).await
    }
}

impl View for Pools {
    type Of = Scope;

    async fn read(berth: Berth, Scope(namespace): Scope) -> Result<Self> {
        berth.pools(namespace.as_deref()).await
    }
}

impl View for PoolView {
    type Of = Named;

    async fn read(berth: Berth, of: Named) -> Result<Self> {
        berth.pool(&of.namespace, &of.name).await
    }

    fn etag(&self) -> Option<&str> {
        Some(&self.etag)
    }
}

impl View for Isolation {
    type Of = ();

    async fn read(berth: Berth, (): ()) -> Result<Self> {
        berth.isolation().await
    }
}
