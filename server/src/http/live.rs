//! Live routes: server-sent events that each hold a whole view.

use std::{convert::Infallible, future::ready, marker::PhantomData, sync::Arc};

use axum::{
    http::Uri,
    response::{
        IntoResponse, Response, Sse,
        sse::{Event, KeepAlive},
    },
};
use futures::{FutureExt, StreamExt};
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

pub fn events<T: Serialize + 'static, F: Future<Output = usecases::Result<T>> + Send + 'static>(
    app: &App,
    caller: &Berth,
    until: SignedInUntil,
    route: &Uri,
    read: impl Fn(Berth) -> F + Send + 'static,
) -> Result<Events<T>, ApiError> {
    let permit = app.streams.admit(&caller.cluster.known_user().unwrap_or_default())?;
    let updates = caller.follow(&route.to_string(), move |berth| {
        read(berth).map(|view| {
            let update =
                view.map_or_else(|error| Update::Problem(*ApiError::from(error).problem), Update::View);
            serde_json::to_string(&update).unwrap_or_default()
        })
    });
    let mut last = Arc::default();
    let events = updates.filter_map(move |text| {
        // The stream holds the permit.
        let _ = &permit;
        let is_news = std::mem::replace(&mut last, text.clone()) != text;
        ready(is_news.then(|| Ok::<_, Infallible>(Event::default().data(&*text))))
    });
    let stream =
        Sse::new(events.take_until(app.stop.clone().cancelled_owned()).take_until(until.ended(app.clone())))
            .keep_alive(KeepAlive::default());
    // nginx would otherwise hold events back.
    Ok(Events { response: ([("x-accel-buffering", "no")], stream).into_response(), view: PhantomData })
}
