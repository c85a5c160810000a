//! Reading requests, with a problem document for each way in which one can be wrong.

use std::collections::BTreeSet;

use axum::{
    Json,
    extract::{FromRequest, FromRequestParts, Path, Query, Request},
    http::{StatusCode, request::Parts},
};
use axum_extra::headers::{ETag, HeaderMapExt, IfMatch};
use schemars::JsonSchema;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use shared::{
    api::{ComponentEdit, ConfigEdit, InheritanceEdit, Install, PlacementEdit, SignIn, UpdatesEdit},
    config::Config,
    policy_save::Manifest,
    propagation::Propagate,
    text::{quote, recognise},
    validate::{
        FieldError,
        names::{self, NameError},
        parse_strictly,
    },
    yaml::Pasted,
};

use super::problem::ApiError;
use crate::usecases::{Berth, Error, Target, WriteOptions};

pub const LARGEST_BODY: usize = 1 << 20;

/// Berth as the caller. Only the access layer provides it, so a route outside that layer can't reach the cluster.
impl<S: Send + Sync> FromRequestParts<S> for Berth {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, ApiError> {
        parts.extensions.get().cloned().ok_or_else(|| ApiError::not_signed_in("Sign in first."))
    }
}

/// An object's namespace and name. Checked, because they become part of the cluster's URL.
#[derive(Clone)]
pub struct Named {
    /// Empty for a kind that has none.
    pub namespace: String,
    pub name: String,
}

impl<S: Send + Sync> FromRequestParts<S> for Named {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, ApiError> {
        #[derive(Deserialize)]
        struct Address {
            namespace: Option<String>,
            name: String,
        }
        let Path(Address { namespace, name }) =
            Path::from_request_parts(parts, state).await.map_err(ApiError::bad_request)?;
        Ok(Self {
            namespace: namespace.map(|it| checked(it, names::dns_label)).transpose()?.unwrap_or_default(),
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

pub(super) fn checked(name: String, rule: fn(&str) -> Result<(), NameError>) -> Result<String, ApiError> {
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
#[derive(Clone)]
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
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct WriteQuery {
    /// `true` gives the same report and changes nothing.
    dry_run: Option<String>,
    /// `false` leaves node fit out of the report.
    fit: Option<String>,
    /// `true`, in a dry run, adds the change as manifests, a Kustomize patch and commands.
    export: Option<String>,
    /// A dry run's `confirmationTag`. The save is refused with 409 if it now takes other confirmations.
    confirmed: Option<String>,
}

/// Takes a parameter out of the query, where every other write refuses it.
pub(super) fn take_parameter(parts: &mut Parts, wanted: &str) -> Result<Option<String>, ApiError> {
    let pairs = form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes()).into_owned();
    let (mut own, others): (Vec<_>, Vec<_>) = pairs.partition(|(name, _)| name == wanted);
    let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(others).finish();
    parts.uri = format!("{}?{query}", parts.uri.path()).parse().map_err(ApiError::bad_request)?;
    Ok(own.pop().map(|(_, value)| value))
}

pub(super) fn switch(name: &str, typed: Option<String>, default: bool) -> Result<bool, ApiError> {
    match typed {
        None => Ok(default),
        Some(typed) => recognise(&typed, &["true", "false"])
            .map(|word| word == "true")
            .ok_or_else(|| ApiError::bad_request(format!("{name} is true or false."))),
    }
}

impl<S: Send + Sync> FromRequestParts<S> for WriteOptions {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, ApiError> {
        let Parameters(WriteQuery { dry_run, fit, export, confirmed }) =
            Parameters::from_request_parts(parts, state).await?;
        let options = Self {
            dry_run: switch("dryRun", dry_run, false)?,
            with_fit: switch("fit", fit, true)?,
            with_export: switch("export", export, false)?,
            confirmed,
        };
        if options.with_export && !options.dry_run {
            Err(ApiError::bad_request("export needs dryRun=true."))
        } else {
            Ok(options)
        }
    }
}

impl<S: Send + Sync> FromRequestParts<S> for Target {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, ApiError> {
        let options = WriteOptions::from_request_parts(parts, state).await?;
        let Named { namespace, name } = Named::from_request_parts(parts, state).await?;
        let if_match: Option<IfMatch> =
            parts.headers.typed_try_get().map_err(|_| ApiError::bad_request("If-Match holds no ETag."))?;
        let is_current = move |etag: &str| {
            if_match
                .as_ref()
                .is_none_or(|wanted| etag.parse().is_ok_and(|etag: ETag| wanted.precondition_passes(&etag)))
        };
        Ok(Self { namespace, name, is_current: Box::new(is_current), options })
    }
}

/// What a request's body can be read as.
pub trait Payload: JsonSchema + Sized {
    fn read(body: &Value) -> Result<Self, Vec<FieldError>>;
}

macro_rules! payloads {
    ($($type:ty => $read:expr),*) => {$(
        impl Payload for $type {
            fn read(body: &Value) -> Result<Self, Vec<FieldError>> {
                $read(body)
            }
        }
    )*};
}

payloads!(
    ConfigEdit => ConfigEdit::parse,
    ComponentEdit => ComponentEdit::parse,
    PlacementEdit => PlacementEdit::parse,
    InheritanceEdit => parse_strictly,
    UpdatesEdit => parse_strictly,
    Install => parse_install,
    Manifest => Manifest::parse,
    Value => |body: &Value| Ok(body.clone()),
    Pasted => parse_strictly,
    SignIn => parse_strictly,
    Config => parse_strictly
);

/// An empty list has always meant "none". Only leaving it out defers to a policy.
fn parse_install(body: &Value) -> Result<Install, Vec<FieldError>> {
    let mut install: Install = parse_strictly(body)?;
    if install.propagate.is_empty() && body["propagate"].is_array() {
        install.propagate.push(Propagate::annotation(&BTreeSet::new()));
    }
    Ok(install)
}

/// A JSON object.
pub struct Body<T>(pub T);

impl<S: Send + Sync, T: Payload> FromRequest<S> for Body<T> {
    type Rejection = ApiError;

    async fn from_request(request: Request, state: &S) -> Result<Self, ApiError> {
        match Json::<Value>::from_request(request, state).await {
            Ok(Json(body)) if body.is_object() => Ok(Self(T::read(&body).map_err(Error::Invalid)?)),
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
