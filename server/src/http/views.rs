//! The views that can be read once, or followed.

use aide::{
    OperationInput,
    axum::{ApiRouter, routing::get_with},
};
use axum::{
    Json,
    extract::{FromRequestParts, State},
    http::{Uri, header},
    response::{IntoResponse, Response},
};
use schemars::JsonSchema;
use serde::Serialize;
use shared::api::{
    Installation, Isolation, Nodes, Operators, Overview, PolicyList, PolicyView, PoolView, Pools,
    SubscriptionView, TypedChange, WhatIf,
};

use super::{
    App,
    access::SignedInUntil,
    extract::{Named, Parameters, Scope},
    live::events,
    problem::ApiError,
};
use crate::usecases::{Berth, Result};

pub trait View: Serialize + JsonSchema + Sized + Send + 'static {
    /// What it is a view of.
    type Of: FromRequestParts<App> + OperationInput + Clone + Send + 'static;

    fn read(berth: Berth, of: Self::Of) -> impl Future<Output = Result<Self>> + Send;

    fn etag(&self) -> Option<&str> {
        None
    }
}

/// A view, with its `ETag` if it has one.
pub struct Tagged<V> {
    view: V,
}

impl<V: View> IntoResponse for Tagged<V> {
    fn into_response(self) -> Response {
        (self.view.etag().map(|etag| [(header::ETAG, etag.to_owned())]), Json(self.view)).into_response()
    }
}

/// `path`, and the same under `/v1/live`. A suffix would hide an object that is named "live".
pub fn routes<V: View>(path: &str, summary: &str) -> ApiRouter<App> {
    let once = async |berth: Berth, of: V::Of| Ok::<_, ApiError>(Tagged { view: V::read(berth, of).await? });
    let live = async |State(app): State<App>, berth: Berth, until: SignedInUntil, route: Uri, of: V::Of| {
        events(&app, &berth, until, &route, move |berth| V::read(berth, of.clone()))
    };
    ApiRouter::new().api_route(path, get_with(once, |it| it.summary(summary))).api_route(
        &path.replacen("/v1", "/v1/live", 1),
        get_with(live, |it| it.summary(&format!("{summary}, live"))),
    )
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

impl View for PolicyList {
    type Of = ();

    async fn read(berth: Berth, (): ()) -> Result<Self> {
        berth.policy_list().await
    }
}

impl View for PolicyView {
    type Of = Named;

    async fn read(berth: Berth, of: Named) -> Result<Self> {
        berth.policy(&of.name).await
    }

    fn etag(&self) -> Option<&str> {
        Some(&self.etag)
    }
}

impl View for Nodes {
    type Of = ();

    async fn read(berth: Berth, (): ()) -> Result<Self> {
        berth.nodes().await
    }
}

impl View for WhatIf {
    type Of = Parameters<TypedChange>;

    async fn read(berth: Berth, Parameters(change): Self::Of) -> Result<Self> {
        berth.what_if(&change).await
    }
}
