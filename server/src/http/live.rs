//! Live routes: server-sent events that each hold a whole view.

use std::{convert::Infallible, future::ready};

use axum::response::{
    IntoResponse, Response, Sse,
    sse::{Event, KeepAlive},
};
use futures::{Stream, StreamExt};
use serde::Serialize;
use shared::api::Update;

use super::{App, problem::ApiError};
use crate::usecases;

pub fn events<T: Serialize>(
    app: &App,
    views: impl Stream<Item = usecases::Result<T>> + Send + 'static,
) -> Response {
    let mut last = String::new();
    let events = views.filter_map(move |view| {
        let update = view.map_or_else(|error| Update::Problem(ApiError::from(error).0), Update::View);
        let news = serde_json::to_string(&update).ok().filter(|text| *text != last);
        ready(news.map(|text| {
            last = text;
            Ok::<_, Infallible>(Event::default().data(&last))
        }))
    });
    Sse::new(events.take_until(app.stop.clone().cancelled_owned()))
        .keep_alive(KeepAlive::default())
        .into_response()
}
