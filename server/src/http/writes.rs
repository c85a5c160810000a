use axum::{
    Json,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use shared::api::{
    Approved, ChangedKind, ConfigEdit, Edit, InheritanceEdit, Install, PlacementEdit, Removal, Report,
    UpdatesEdit,
};

use super::{
    extract::{Body, InNamespace, Named},
    problem::ApiError,
};
use crate::usecases::{Berth, Saved, Target, Terms};

type Reply<T> = Result<T, ApiError>;

pub async fn config(berth: Berth, target: Target, Body(edit): Body<ConfigEdit>) -> Reply<Saved> {
    Ok(berth.save(target, Edit::Config(edit)).await?)
}

pub async fn inheritance(berth: Berth, target: Target, Body(edit): Body<InheritanceEdit>) -> Reply<Saved> {
    Ok(berth.save(target, Edit::Inheritance(edit)).await?)
}

pub async fn updates(berth: Berth, target: Target, Body(edit): Body<UpdatesEdit>) -> Reply<Saved> {
    Ok(berth.save(target, Edit::Updates(edit)).await?)
}

pub async fn placement(berth: Berth, target: Target, Body(edit): Body<PlacementEdit>) -> Reply<Saved> {
    Ok(berth.save_pool(target, edit).await?)
}

impl IntoResponse for Saved {
    fn into_response(self) -> Response {
        ([(header::ETAG, self.etag)], Json(self.report)).into_response()
    }
}

pub async fn install(
    berth: Berth,
    InNamespace(namespace): InNamespace,
    terms: Terms,
    Body(request): Body<Install>,
) -> Reply<(StatusCode, Json<Report>)> {
    let report = berth.install(namespace, request, terms).await?;
    Ok((if terms.dry_run { StatusCode::OK } else { StatusCode::CREATED }, Json(report)))
}

pub async fn approve(berth: Berth, plan: Named, terms: Terms) -> Reply<Json<Approved>> {
    berth.approve(&plan.namespace, &plan.name, terms.dry_run).await?;
    Ok(Json(Approved { approved: true }))
}

pub async fn uninstall(berth: Berth, target: Target) -> Reply<Json<Removal>> {
    Ok(Json(berth.uninstall(ChangedKind::Subscription, target).await?))
}

pub async fn delete_csv(berth: Berth, target: Target) -> Reply<Json<Removal>> {
    Ok(Json(berth.uninstall(ChangedKind::ClusterServiceVersion, target).await?))
}
