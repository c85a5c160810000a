use axum::{
    Json,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use shared::api::{Approved, ChangedKind, Install, Removal, Report};

use super::{
    extract::{Body, InNamespace, Named},
    problem::ApiError,
};
use crate::usecases::{Berth, Saveable, Saved, Target, WriteOptions};

type Reply<T> = Result<T, ApiError>;

/// Saves the body `B` as the edit `E`.
pub async fn save<B: Into<E>, E: Saveable>(
    berth: Berth,
    target: Target,
    Body(edit): Body<B>,
) -> Reply<Saved> {
    Ok(berth.save(target, edit.into()).await?)
}

impl IntoResponse for Saved {
    fn into_response(self) -> Response {
        ([(header::ETAG, self.etag)], Json(self.report)).into_response()
    }
}

pub async fn install(
    berth: Berth,
    InNamespace(namespace): InNamespace,
    options: WriteOptions,
    Body(request): Body<Install>,
) -> Reply<(StatusCode, Json<Report>)> {
    let status = if options.dry_run { StatusCode::OK } else { StatusCode::CREATED };
    let target = Target::unguarded(&namespace, &request.package.name, options);
    let report = berth.save(target, request).await?.report;
    Ok((status, Json(report)))
}

pub async fn approve(berth: Berth, plan: Named, options: WriteOptions) -> Reply<Json<Approved>> {
    berth.approve(&plan.namespace, &plan.name, options.dry_run).await?;
    Ok(Json(Approved { approved: true }))
}

pub async fn uninstall(berth: Berth, target: Target) -> Reply<Json<Removal>> {
    Ok(Json(berth.uninstall(ChangedKind::Subscription, target).await?))
}

pub async fn delete_csv(berth: Berth, target: Target) -> Reply<Json<Removal>> {
    Ok(Json(berth.uninstall(ChangedKind::ClusterServiceVersion, target).await?))
}
