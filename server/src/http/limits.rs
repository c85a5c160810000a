//! Limits on the time that a request takes, and on open streams.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use axum::{
    extract::{MatchedPath, Request, State},
    http::StatusCode,
    middleware::Next,
    response::{IntoResponse, Response},
};

use super::problem::ApiError;
use crate::{cluster::lock, metrics::METRICS};

const STREAMS_EACH: usize = 200;
const STREAMS_IN_ALL: usize = 2000;

/// Until the reply begins, so it covers a slow body and not a live route's stream.
pub async fn time(State(longest): State<Duration>, request: Request, next: Next) -> Response {
    let (route, start) = (request.extensions().get::<MatchedPath>().cloned(), Instant::now());
    let may_write = !request.method().is_safe();
    let response = tokio::time::timeout(longest, next.run(request)).await.unwrap_or_else(|_| {
        let detail = format!(
            "The request took more than {}. A save that had begun goes on.",
            humantime::format_duration(longest)
        );
        let mut error = ApiError::new(StatusCode::GATEWAY_TIMEOUT, "Too slow", detail);
        error.problem.outcome_unknown = may_write;
        error.into_response()
    });
    METRICS.count_request(
        route.as_ref().map_or("page", MatchedPath::as_str),
        response.status().as_u16(),
        start.elapsed(),
    );
    response
}

/// How many each user has open.
#[derive(Clone, Default)]
pub struct Streams {
    by_user: Arc<Mutex<HashMap<String, usize>>>,
}

/// One open stream, for as long as it is held.
pub struct StreamPermit {
    streams: Streams,
    user: String,
}

impl Streams {
    pub fn admit(&self, user: &str) -> Result<StreamPermit, ApiError> {
        let mut open = lock(&self.by_user);
        if open.get(user).is_some_and(|own| *own >= STREAMS_EACH)
            || open.values().sum::<usize>() >= STREAMS_IN_ALL
        {
            let detail = format!(
                "One user may have {STREAMS_EACH} live views open, and all together {STREAMS_IN_ALL}. Close some."
            );
            return Err(ApiError::new(StatusCode::TOO_MANY_REQUESTS, "Too many live views", detail));
        }
        *open.entry(user.to_owned()).or_default() += 1;
        METRICS.streams.inc();
        Ok(StreamPermit { streams: self.clone(), user: user.to_owned() })
    }
}

impl Drop for StreamPermit {
    fn drop(&mut self) {
        let mut open = lock(&self.streams.by_user);
        open.entry(self.user.clone()).and_modify(|own| *own -= 1);
        open.retain(|_, own| *own > 0);
        METRICS.streams.dec();
    }
}
