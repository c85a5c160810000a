//! Closing idle connections, so that nobody can use them all up.
//!
//! A connection is busy only while it answers a known caller. hyper's own timeouts won't do: they cover
//! neither HTTP/2 nor a client that sends nothing.

use std::{
    sync::{Arc, OnceLock},
    task::Poll,
    time::Duration,
};

use axum::{
    body::{Body, HttpBody},
    extract::Request,
    middleware::Next,
    response::Response,
};
use futures::{StreamExt, stream};
use http_body_util::BodyExt;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore, watch};

const WAIT_FOR_FIRST_REQUEST: Duration = Duration::from_secs(10);
const WAIT_FOR_NEXT_REQUEST: Duration = Duration::from_secs(30);
const MOST_CONNECTIONS: u64 = 4096;

pub(super) struct Connections {
    room: Arc<Semaphore>,
    /// Wakes the connection that has been idle for longest.
    eviction: Notify,
}

impl Connections {
    /// Takes all the files that the system allows, and leaves half for calls to the cluster.
    pub fn new() -> Self {
        let most = getrlimit(Resource::Nofile).maximum;
        _ = setrlimit(Resource::Nofile, Rlimit { current: most, maximum: most });
        let room = getrlimit(Resource::Nofile)
            .current
            .map_or(MOST_CONNECTIONS, |files| MOST_CONNECTIONS.min(files / 2));
        Self { room: Arc::new(Semaphore::new(room as usize)), eviction: Notify::new() }
    }

    /// Where there is no room, an idle connection makes way.
    pub async fn admit(&self) -> Option<OwnedSemaphorePermit> {
        if self.room.available_permits() == 0 {
            self.eviction.notify_one();
        }
        self.room.clone().acquire_owned().await.ok()
    }
}

#[derive(Clone, Default)]
pub(super) struct Connection {
    /// How many known callers it is answering. Every request counts as a change.
    answering: watch::Sender<usize>,
}

pub(super) enum Idle {
    TimedOut,
    Evicted,
}

struct Answering {
    connection: Connection,
}

impl Answering {
    fn on(connection: Connection) -> Self {
        connection.answering.send_modify(|count| *count += 1);
        Self { connection }
    }
}

impl Drop for Answering {
    fn drop(&mut self) {
        self.connection.answering.send_modify(|count| *count -= 1);
    }
}

impl Connection {
    pub fn receive<B>(&self, request: &mut Request<B>) {
        self.answering.send_modify(|_| ());
        request.extensions_mut().insert(self.clone());
    }

    /// Keeps the request's connection busy from the end of its body to the end of the reply's.
    pub async fn while_answering(request: Request, next: Next) -> Response {
        let (connection, answering) =
            (request.extensions().get::<Self>().cloned().unwrap_or_default(), Arc::new(OnceLock::new()));
        let held = answering.clone();
        let begin = move || _ = held.get_or_init(|| Answering::on(connection.clone()));
        let request = request.map(|body| {
            if body.is_end_stream() {
                begin();
            }
            let end = stream::poll_fn(move |_| {
                begin();
                Poll::Ready(None)
            });
            Body::from_stream(body.into_data_stream().chain(end))
        });
        let holding = move |error| {
            let _ = &answering;
            error
        };
        next.run(request).await.map(|body| Body::new(body.map_err(holding)))
    }

    pub async fn idle(&self, all: &Connections) -> Idle {
        let (mut answering, mut wait) = (self.answering.subscribe(), WAIT_FOR_FIRST_REQUEST);
        loop {
            let is_idle = *answering.borrow_and_update() == 0;
            tokio::select! {
                biased;
                _ = answering.changed() => wait = WAIT_FOR_NEXT_REQUEST,
                () = all.eviction.notified(), if is_idle => return Idle::Evicted,
                () = tokio::time::sleep(wait), if is_idle => return Idle::TimedOut,
            }
        }
    }
}
