//! What Kubernetes and Prometheus ask.

use axum::{
    extract::State,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};

use super::problem::ApiError;
use crate::{cluster::Cluster, controller::Status, metrics::METRICS, usecases::Error};

#[derive(Clone)]
pub struct Probes {
    /// As Berth itself.
    pub cluster: Cluster,
    pub controller: Status,
}

pub async fn alive() -> &'static str {
    "ok\n"
}

pub async fn ready(State(probes): State<Probes>) -> Result<&'static str, ApiError> {
    probes.cluster.platform().await.map_err(Error::from)?;
    probes.controller.fault().map_or(Ok("ok\n"), |fault| {
        Err(ApiError::new(StatusCode::SERVICE_UNAVAILABLE, "Controller not ready", fault))
    })
}

pub struct Metrics;

pub async fn metrics() -> Metrics {
    Metrics
}

impl IntoResponse for Metrics {
    fn into_response(self) -> Response {
        (
            [(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")],
            METRICS.text(),
        )
            .into_response()
    }
}
