//! Reading requests, with a problem document for each way in which one can be wrong.

use axum::{
    Json,
    extract::{FromRequest, FromRequestParts, Path, Query, Request},
    http::{StatusCode, request::Parts},
};
use axum_extra::headers::{ETag, HeaderMapExt, IfMatch};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use shared::{
    text::{quote, recognise},
    validate::names::{self, NameError},
};

use super::problem::ApiError;
use crate::usecases::{Target, Terms};

pub const LARGEST_BODY: usize = 1 << 20;

/// An object's namespace and name. Checked, because they become part of the cluster's URL.
#[derive(Clone)]
pub struct Named {
    pub namespace: String,
    pub name: String,
}

impl<S: Send + Sync> FromRequestParts<S> for Named {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, ApiError> {
        let Path((namespace, name)) =
            Path::from_request_parts(parts, state).await.map_err(ApiError::bad_request)?;
        Ok(Self {
            namespace: checked(namespace, names::dns_label)?,
            name: checked(name, names::object_name)?,
        })
    }
}

/// The route's namespace, or `None` on a route for all of them.
#[derive(Clone)]
pub struct Scope(pub Option<String>);

impl<S: Send + Sync> FromRequestParts<S> for Scope {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, ApiError> {
        let path =
            Option::<Path<String>>::from_request_parts(parts, state).await.map_err(ApiError::bad_request)?;
        path.map(|Path(namespace)| checked(namespace, names::dns_label)).transpose().map(Self)
    }
}

fn checked(name: String, rule: fn(&str) -> Result<(), NameError>) -> Result<String, ApiError> {
    match rule(&name) {
        Ok(()) => Ok(name),
        Err(error) => Err(ApiError::bad_request(format!("{} is not a valid name. {error}", quote(&name)))),
    }
}

/// The route's namespace.
pub struct InNamespace(pub String);

impl<S: Send + Sync> FromRequestParts<S> for InNamespace {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, ApiError> {
        Scope::from_request_parts(parts, state)
            .await?
            .0
            .map(Self)
            .ok_or_else(|| ApiError::bad_request("A namespace is needed."))
    }
}

/// The query's parameters.
pub struct Parameters<T>(pub T);

impl<S: Send + Sync, T: DeserializeOwned> FromRequestParts<S> for Parameters<T> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, ApiError> {
        Query::try_from_uri(&parts.uri)
            .map(|Query(all)| Self(all))
            .map_err(|rejection| ApiError::bad_request(rejection.body_text()))
    }
}

/// Strict, because a misspelt `dryRun` must not turn into a real write.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct WriteQuery {
    dry_run: Option<String>,
    fit: Option<String>,
}

impl<S: Send + Sync> FromRequestParts<S> for Terms {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, ApiError> {
        let Parameters(WriteQuery { dry_run, fit }) = Parameters::from_request_parts(parts, state).await?;
        let switch = |name: &str, typed: Option<String>, default: bool| match typed {
            None => Ok(default),
            Some(typed) => recognise(&typed, &["true", "false"])
                .map(|word| word == "true")
                .ok_or_else(|| ApiError::bad_request(format!("{name} is true or false."))),
        };
        Ok(Self { dry_run: switch("dryRun", dry_run, false)?, with_fit: switch("fit", fit, true)? })
    }
}

impl<S: Send + Sync> FromRequestParts<S> for Target {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, ApiError> {
        let terms = Terms::from_request_parts(parts, state).await?;
        let Named { namespace, name } = Named::from_request_parts(parts, state).await?;
        let if_match: Option<IfMatch> =
            parts.headers.typed_try_get().map_err(|_| ApiError::bad_request("If-Match holds no ETag."))?;
        let is_current = move |etag: &str| {
            if_match
                .as_ref()
                .is_none_or(|wanted| etag.parse().is_ok_and(|etag: ETag| wanted.precondition_passes(&etag)))
        };
        Ok(Self { namespace, name, is_current: Box::new(is_current), terms })
    }
}

/// A JSON object.
pub struct Body(pub Value);

impl<S: Send + Sync> FromRequest<S> for Body {
    type Rejection = ApiError;

    async fn from_request(request: Request, state: &S) -> Result<Self, ApiError> {
        match Json::<Value>::from_request(request, state).await {
            Ok(Json(body)) if body.is_object() => Ok(Self(body)),
            Ok(_) => Err(ApiError::bad_request("The body must be a JSON object.")),
            Err(rejection) if rejection.status() == StatusCode::PAYLOAD_TOO_LARGE => Err(ApiError::new(
                rejection.status(),
                "Body too large",
                format!("A body may have at most {LARGEST_BODY} bytes."),
            )),
            Err(rejection) => {
                Err(ApiError::new(rejection.status(), "Unreadable body", rejection.body_text()))
            }
        }
    }
}
