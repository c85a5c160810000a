//! The routes that write policies.

use aide::{OperationInput, generate::GenContext, openapi::Operation};
use axum::{
    Json,
    extract::FromRequestParts,
    http::{StatusCode, request::Parts},
};
use serde_json::{Value, json};
use shared::{
    api::{Outcome, Report},
    policy_save::{Manifest, PolicyEdit},
    validate::{FieldError, names},
};

use super::{
    extract::{Body, switch, take_parameter},
    problem::ApiError,
};
use crate::usecases::{Berth, Error, Saved, Target, WriteOptions};

type Reply<T> = Result<T, ApiError>;

pub async fn create(
    berth: Berth,
    options: WriteOptions,
    Body(manifest): Body<Manifest>,
) -> Reply<(StatusCode, Saved)> {
    let (name, dry_run) = (manifest.metadata.name.clone(), options.dry_run);
    names::object_name(&name)
        .map_err(|error| Error::Invalid(vec![FieldError::new("metadata.name", error)]))?;
    let saved = berth.save(Target::unguarded("", &name, options), PolicyEdit::Create(manifest)).await?;
    let is_created = !dry_run && saved.report.changes.iter().any(|it| it.outcome == Outcome::Created);
    Ok((if is_created { StatusCode::CREATED } else { StatusCode::OK }, saved))
}

pub async fn replace(berth: Berth, target: Target, Body(manifest): Body<Manifest>) -> Reply<Saved> {
    Ok(berth.save(target, PolicyEdit::Replace(manifest)).await?)
}

pub async fn merge(berth: Berth, target: Target, Body(patch): Body<Value>) -> Reply<Saved> {
    Ok(berth.save(target, PolicyEdit::Merge(patch)).await?)
}

pub async fn delete(berth: Berth, Deletion { target, retract }: Deletion) -> Reply<Saved> {
    if target.options.with_export {
        return Err(ApiError::bad_request("A deletion has nothing to export."));
    }
    Ok(if retract {
        berth.retract_and_delete_policy(target).await?
    } else {
        berth.save(target, PolicyEdit::Delete).await?
    })
}

pub async fn install_crd(berth: Berth, options: WriteOptions) -> Reply<Json<Report>> {
    Ok(Json(berth.install_policy_crd(options).await?))
}

pub struct Deletion {
    target: Target,
    retract: bool,
}

impl<S: Send + Sync> FromRequestParts<S> for Deletion {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Reply<Self> {
        let retract = switch("retract", take_parameter(parts, "retract")?, false)?;
        Ok(Self { target: Target::from_request_parts(parts, state).await?, retract })
    }
}

impl OperationInput for Deletion {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        Target::operation_input(context, operation);
        let retract = json!({"name": "retract", "in": "query", "description": "`true` first takes the policy's entries back. Otherwise they stay as orphans.", "schema": {"type": "string"}});
        operation.parameters.extend(serde_json::from_value(retract).ok());
    }
}
