//! How Berth's own extractors and replies appear in the OpenAPI document.

use aide::{
    OperationInput, OperationOutput,
    generate::GenContext,
    openapi::{OpenApi, Operation, Response},
};
use axum::{Json, extract::Query};
use schemars::JsonSchema;
use serde_json::{Value, json};
use shared::api::{Problem, Report, Update};

use super::{
    access::SignedInUntil,
    extract::{Body, InNamespace, Named, Parameters, Scope, WriteQuery},
    live::Events,
    probes::Metrics,
    problem::ApiError,
    views::Tagged,
};
use crate::{
    cluster::Image,
    usecases::{Berth, Saved, Target, WriteOptions},
};

/// Adds what holds for every route: the parameters that its path names, its errors, and the bearer token.
pub fn document(api: &OpenApi) -> Value {
    let mut document = json!(api);
    let problem = json!({"description": "Why the request failed.", "content": {"application/problem+json": {"schema": {"$ref": "#/components/schemas/Problem"}}}});
    for (path, item) in document["paths"].as_object_mut().into_iter().flatten() {
        let names = path.split('/').filter_map(|step| step.strip_prefix('{')?.strip_suffix('}'));
        for operation in item
            .as_object_mut()
            .into_iter()
            .flat_map(|item| item.values_mut())
            .filter(|it| it["responses"].is_object())
        {
            operation["responses"]["default"] = problem.clone();
        }
        item["parameters"] = names
            .map(|name| json!({"name": name, "in": "path", "required": true, "schema": {"type": "string"}}))
            .collect();
    }
    document["info"] = json!({"title": "Berth", "version": env!("CARGO_PKG_VERSION")});
    document["components"]["securitySchemes"] = json!({"bearer": {"type": "http", "scheme": "bearer"}});
    document
}

impl OperationInput for Named {}
impl OperationInput for Scope {}
impl OperationInput for InNamespace {}
impl OperationInput for Berth {}
impl OperationInput for SignedInUntil {}

impl OperationInput for WriteOptions {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        Query::<WriteQuery>::operation_input(context, operation);
    }
}

impl OperationInput for Target {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        WriteOptions::operation_input(context, operation);
        let header = json!({"name": "If-Match", "in": "header", "description": "Refuse with 412 unless the object has this ETag.", "schema": {"type": "string"}});
        operation.parameters.extend(serde_json::from_value(header).ok());
    }
}

impl<T: JsonSchema> OperationInput for Parameters<T> {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        Query::<T>::operation_input(context, operation);
    }
}

impl<T: JsonSchema> OperationInput for Body<T> {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        Json::<T>::operation_input(context, operation);
    }
}

/// Declares that a reply has this status and media type, and a body with the schema of `$body`.
macro_rules! reply {
    ($reply:ty $(where $generic:ident)?: $status:expr, $media_type:literal, $body:ty) => {
        impl<$($generic: JsonSchema)?> OperationOutput for $reply {
            type Inner = $body;

            fn inferred_responses(context: &mut GenContext, operation: &mut Operation) -> Vec<(Option<u16>, Response)> {
                let mut response = Json::<$body>::operation_response(context, operation).unwrap_or_default();
                response.content = response.content.into_values().map(|content| ($media_type.to_owned(), content)).collect();
                vec![($status, response)]
            }
        }
    };
}

reply!(ApiError: None, "application/problem+json", Problem);
reply!(Saved: Some(200), "application/json", Report);
reply!(Metrics: Some(200), "application/openmetrics-text", String);
reply!(Image: Some(200), "image/*", String);
reply!(Tagged<V> where V: Some(200), "application/json", V);
reply!(Events<V> where V: Some(200), "text/event-stream", Update<V>);
