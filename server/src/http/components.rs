//! The routes for components. They have the namespace in the query, since many kinds have none.

use aide::{OperationInput, generate::GenContext, openapi::Operation};
use axum::{
    Json,
    extract::{FromRequestParts, Path},
    http::{StatusCode, request::Parts},
};
use serde_json::json;
use shared::{
    api::{ComponentEdit, ComponentKind, ComponentView, Components, PlacementSources, Report, StuckJobs},
    component_save::RetryUnpackJobs,
    forecast::Forecast,
    validate::names,
};

use super::{
    extract::{Body, InNamespace, checked, take_parameter},
    problem::ApiError,
    views::View,
};
use crate::usecases::{self, Berth, ComponentName, ComponentSave, Saved, Target, WriteOptions};

type Reply<T> = Result<T, ApiError>;

/// `?namespace=`. Empty counts as absent.
#[derive(Clone)]
pub struct QueryScope(Option<String>);

impl<S: Send + Sync> FromRequestParts<S> for QueryScope {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Reply<Self> {
        let typed = take_parameter(parts, "namespace")?
            .map(|it| it.trim().to_lowercase())
            .filter(|it| !it.is_empty());
        typed.map(|name| checked(name, names::dns_label)).transpose().map(Self)
    }
}

impl OperationInput for QueryScope {
    fn operation_input(_: &mut GenContext, operation: &mut Operation) {
        let parameter = json!({"name": "namespace", "in": "query", "description": "The namespace of the component's object.", "schema": {"type": "string"}});
        operation.parameters.extend(serde_json::from_value(parameter).ok());
    }
}

impl<S: Send + Sync> FromRequestParts<S> for ComponentName {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Reply<Self> {
        let Path((kind, name)) = Path::<(String, String)>::from_request_parts(parts, state)
            .await
            .map_err(ApiError::bad_request)?;
        Ok(Self {
            kind: ComponentKind::recognise(&kind)
                .map_err(|cause| ApiError::new(StatusCode::NOT_FOUND, "Not found", cause))?,
            namespace: QueryScope::from_request_parts(parts, state).await?.0,
            name: checked(name, names::object_name)?,
        })
    }
}

impl OperationInput for ComponentName {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        QueryScope::operation_input(context, operation);
    }
}

impl View for Components {
    type Of = QueryScope;

    async fn read(berth: Berth, QueryScope(namespace): QueryScope) -> usecases::Result<Self> {
        berth.components(namespace.as_deref()).await
    }
}

impl View for ComponentView {
    type Of = ComponentName;

    async fn read(berth: Berth, name: ComponentName) -> usecases::Result<Self> {
        berth.component(&name).await
    }

    fn etag(&self) -> Option<&str> {
        Some(&self.etag)
    }
}

pub async fn forecast(berth: Berth, name: ComponentName) -> Reply<Json<Forecast>> {
    Ok(Json(berth.component_forecast(&name).await?))
}

pub async fn sources(berth: Berth, name: ComponentName) -> Reply<Json<PlacementSources>> {
    Ok(Json(berth.placement_sources(&name).await?))
}

/// `name` comes before `target`, which refuses a query that still has the namespace.
pub async fn save(
    berth: Berth,
    name: ComponentName,
    target: Target,
    Body(edit): Body<ComponentEdit>,
) -> Reply<Saved> {
    let target = Target { namespace: name.namespace.unwrap_or_default(), ..target };
    Ok(berth.save(target, ComponentSave { kind: name.kind, edit }).await?)
}

pub async fn stuck_jobs(berth: Berth, InNamespace(namespace): InNamespace) -> Reply<Json<StuckJobs>> {
    Ok(Json(berth.stuck_jobs(&namespace).await?))
}

pub async fn retry_jobs(
    berth: Berth,
    InNamespace(namespace): InNamespace,
    options: WriteOptions,
) -> Reply<Json<Report>> {
    if options.with_export {
        return Err(ApiError::bad_request("A deletion has nothing to export."));
    }
    Ok(Json(berth.save(Target::unguarded(&namespace, "", options), RetryUnpackJobs).await?.report))
}
