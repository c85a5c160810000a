//! Errors as `application/problem+json`.

use axum::{
    Json,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use shared::{api::Problem, validate::FieldError};

use crate::{cluster::ClusterError, usecases::Error};

pub struct ApiError {
    pub problem: Box<Problem>,
}

impl ApiError {
    pub fn new(status: StatusCode, title: &str, detail: impl ToString) -> Self {
        Self { problem: Problem::new(status.as_u16(), title, detail).into() }
    }

    pub fn not_signed_in(detail: &str) -> Self {
        Self::new(StatusCode::UNAUTHORIZED, "Not signed in", detail)
    }

    pub fn bad_request(detail: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "Bad request", detail)
    }
}

impl From<Error> for ApiError {
    fn from(error: Error) -> Self {
        use ClusterError::*;
        let (status, title) = match &error {
            Error::Partial { cause, .. } => {
                let problem = Problem { detail: error.to_string(), ..*Self::from((**cause).clone()).problem };
                return Self { problem: problem.into() };
            }
            Error::OutcomeUnknown(cause) => {
                let problem = Problem { detail: error.to_string(), ..*Self::from((**cause).clone()).problem };
                return Self { problem: problem.with_unknown_outcome().into() };
            }
            Error::PlanChanged => (StatusCode::CONFLICT, Problem::PLAN_CHANGED),
            Error::Blocked(blocker) => (StatusCode::CONFLICT, blocker.title.as_str()),
            Error::NotFound(_) | Error::Cluster(NotFound(_)) => (StatusCode::NOT_FOUND, "Not found"),
            Error::Stale => (StatusCode::PRECONDITION_FAILED, "Changed in the meantime"),
            Error::Invalid(_) => (StatusCode::UNPROCESSABLE_ENTITY, "Invalid config"),
            Error::Interrupted => (StatusCode::INTERNAL_SERVER_ERROR, "Interrupted"),
            Error::Cluster(Unreachable(_)) => (StatusCode::SERVICE_UNAVAILABLE, "Cluster unreachable"),
            Error::Cluster(Unauthenticated) => (StatusCode::UNAUTHORIZED, "Credentials refused"),
            Error::Cluster(NoOlm) => (StatusCode::NOT_FOUND, "OLM is not installed"),
            Error::Cluster(NoHyperShift) => (StatusCode::NOT_FOUND, "HyperShift is not installed"),
            Error::Unconfirmed(_) => (StatusCode::CONFLICT, "Rollout not confirmed"),
            Error::Cluster(Forbidden(_)) => (StatusCode::FORBIDDEN, "Restricted access"),
            Error::Cluster(Conflict { .. }) => (StatusCode::CONFLICT, "Too many other writes"),
            Error::Cluster(Refused { .. }) => (StatusCode::UNPROCESSABLE_ENTITY, "Refused by the cluster"),
            Error::Cluster(Failed(_)) => (StatusCode::BAD_GATEWAY, "Cluster error"),
        };
        let mut problem = Problem::new(status.as_u16(), title, &error);
        match error {
            Error::Blocked(blocker) => problem.existing = blocker.existing,
            Error::Interrupted => problem.outcome_unknown = true,
            Error::Invalid(errors) => problem.errors = errors,
            Error::Cluster(Refused { message, .. }) => problem.errors = vec![FieldError::new("", message)],
            _ => {}
        }
        Self { problem: problem.into() }
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.problem.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        (status, [(header::CONTENT_TYPE, "application/problem+json")], Json(self.problem)).into_response()
    }
}

pub async fn no_such_route() -> ApiError {
    ApiError::new(StatusCode::NOT_FOUND, "Not found", "The API has no such route.")
}

pub async fn wrong_method() -> ApiError {
    ApiError::new(
        StatusCode::METHOD_NOT_ALLOWED,
        "Method not allowed",
        "The Allow header lists this route's methods.",
    )
}
