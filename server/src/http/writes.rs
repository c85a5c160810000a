use axum::{
    Json,
    extract::State,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use shared::{
    api::{ChangedKind, ConfigEdit, Edit, PlacementEdit},
    validate::{FieldError, parse_strictly},
};

use super::{
    App,
    extract::{Body, InNamespace, Named},
    problem::ApiError,
};
use crate::usecases::{Error, Saved, Target, Terms};

type Reply = Result<Response, ApiError>;

pub async fn config(State(app): State<App>, target: Target, Body(body): Body) -> Reply {
    save(app, target, ConfigEdit::parse(&body).map(Edit::Config)).await
}

pub async fn inheritance(State(app): State<App>, target: Target, Body(body): Body) -> Reply {
    save(app, target, parse_strictly(&body).map(Edit::Inheritance)).await
}

pub async fn updates(State(app): State<App>, target: Target, Body(body): Body) -> Reply {
    save(app, target, parse_strictly(&body).map(Edit::Updates)).await
}

async fn save(app: App, target: Target, edit: Result<Edit, Vec<FieldError>>) -> Reply {
    Ok(app.berth.save(target, edit.map_err(Error::Invalid)?).await?.into_response())
}

pub async fn placement(State(app): State<App>, target: Target, Body(body): Body) -> Reply {
    Ok(app
        .berth
        .save_pool(target, PlacementEdit::parse(&body).map_err(Error::Invalid)?)
        .await?
        .into_response())
}

impl IntoResponse for Saved {
    fn into_response(self) -> Response {
        ([(header::ETAG, self.etag)], Json(self.report)).into_response()
    }
}

pub async fn install(
    State(app): State<App>,
    InNamespace(namespace): InNamespace,
    terms: Terms,
    Body(body): Body,
) -> Reply {
    let report = app.berth.install(namespace, parse_strictly(&body).map_err(Error::Invalid)?, terms).await?;
    Ok((if terms.dry_run { StatusCode::OK } else { StatusCode::CREATED }, Json(report)).into_response())
}

pub async fn approve(State(app): State<App>, plan: Named, terms: Terms) -> Reply {
    app.berth.approve(&plan.namespace, &plan.name, terms.dry_run).await?;
    Ok(Json(serde_json::json!({"approved": true})).into_response())
}

pub async fn uninstall(State(app): State<App>, target: Target) -> Reply {
    Ok(Json(app.berth.uninstall(ChangedKind::Subscription, target).await?).into_response())
}

pub async fn delete_csv(State(app): State<App>, target: Target) -> Reply {
    Ok(Json(app.berth.uninstall(ChangedKind::ClusterServiceVersion, target).await?).into_response())
}
