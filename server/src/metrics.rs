//! Prometheus metrics. No label names a user or an object, since anybody may read them.

use std::{sync::LazyLock, time::Duration};

use prometheus_client::{
    encoding::text::encode,
    metrics::{
        counter::Counter,
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::Registry,
};

type Labels = Vec<(&'static str, String)>;

pub static METRICS: LazyLock<Metrics> = LazyLock::new(Metrics::new);

pub struct Metrics {
    requests: Family<Labels, Histogram>,
    writes: Family<Labels, Counter>,
    pub streams: Gauge,
    pub passes: Counter,
    pub controller_active: Gauge,
    registry: Registry,
}

impl Metrics {
    fn new() -> Self {
        let mut it = Self {
            requests: Family::new_with_constructor(|| Histogram::new(exponential_buckets(0.005, 3.0, 8))),
            writes: Family::default(),
            streams: Gauge::default(),
            passes: Counter::default(),
            controller_active: Gauge::default(),
            registry: Registry::with_prefix("berth"),
        };
        it.registry.register(
            "http_request_duration_seconds",
            "The time to answer a request",
            it.requests.clone(),
        );
        it.registry.register("writes", "Writes to the cluster", it.writes.clone());
        it.registry.register("live_streams", "Open live routes", it.streams.clone());
        it.registry.register("controller_passes", "Passes over a namespace", it.passes.clone());
        it.registry.register(
            "controller_active",
            "1 while this process's controller acts, with its watches up",
            it.controller_active.clone(),
        );
        it
    }

    pub fn count_request(&self, route: &str, status: u16, took: Duration) {
        self.requests
            .get_or_create(&vec![("route", route.to_owned()), ("status", status.to_string())])
            .observe(took.as_secs_f64());
    }

    pub fn count_write(&self, kind: &str, outcome: &str) {
        self.writes.get_or_create(&vec![("kind", kind.to_owned()), ("outcome", outcome.to_owned())]).inc();
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        // Writing to a String can't fail.
        let _ = encode(&mut text, &self.registry);
        text
    }
}
