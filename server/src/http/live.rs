//! Live routes: server-sent events that each hold a whole view.

use std::{convert::Infallible, future::ready, marker::PhantomData};

use axum::response::{
    IntoResponse, Response, Sse,
    sse::{Event, KeepAlive},
};
use futures::{Stream, StreamExt};
use serde::Serialize;
use shared::api::Update;

use super::{App, access::SignedInUntil, problem::ApiError};
use crate::usecases::{self, Berth};

/// A stream of views of type `T`.
pub struct Events<T> {
    response: Response,
    view: PhantomData<T>,
}

impl<T> IntoResponse for Events<T> {
    fn into_response(self) -> Response {
        self.response
    }
}

pub fn events<T: Serialize>(
    app: &App,
    caller: &Berth,
    until: SignedInUntil,
    views: impl Stream<Item = usecases::Result<T>> + Send + 'static,
) -> Result<Events<T>, ApiError> {
    let (permit, mut last) =
        (app.streams.admit(&caller.cluster.known_user().unwrap_or_default())?, String::new());
    let events = views.filter_map(move |view| {
        // The stream holds the permit.
        let _ = &permit;
        let update = view.map_or_else(|error| Update::Problem(*ApiError::from(error).problem), Update::View);
        let news = serde_json::to_string(&update).ok().filter(|text| *text != last);
        ready(news.map(|text| {
            last = text;
            Ok::<_, Infallible>(Event::default().data(&last))
        }))
    });
    let stream =
        Sse::new(events.take_until(app.stop.clone().cancelled_owned()).take_until(until.ended(app.clone())))
            .keep_alive(KeepAlive::default());
    // nginx would otherwise hold events back.
    Ok(Events { response: ([("x-accel-buffering", "no")], stream).into_response(), view: PhantomData })
}
