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
use serde::Serialize;
use serde_json::json;
use shared::{
    health::HealthState,
    policy::{ComplianceState, Counts, Mode, Policy},
};

type Labels = Vec<(&'static str, String)>;

pub static METRICS: LazyLock<Metrics> = LazyLock::new(Metrics::new);

pub struct Metrics {
    requests: Family<Labels, Histogram>,
    writes: Family<Labels, Counter>,
    pub streams: Gauge,
    pub passes: Counter,
    pub controller_active: Gauge,
    operators: Family<Labels, Gauge>,
    policies: Family<Labels, Gauge>,
    policy_operators: Family<Labels, Gauge>,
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
            operators: Family::default(),
            policies: Family::default(),
            policy_operators: Family::default(),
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
        it.registry.register(
            "operators",
            "Subscriptions, by the state of their operator",
            it.operators.clone(),
        );
        it.registry.register(
            "policies",
            "SubscriptionPolicies, by whether they are valid",
            it.policies.clone(),
        );
        it.registry.register(
            "policy_operators",
            "Operators, once for each policy that matches them",
            it.policy_operators.clone(),
        );
        it
    }

    pub fn set_operators(&self, states: impl Iterator<Item = HealthState> + Clone) {
        for state in HealthState::ALL {
            let count = states.clone().filter(|it| *it == state).count();
            self.operators.get_or_create(&vec![("state", word(state))]).set(count as i64);
        }
    }

    /// `None` where they are not known, which must not read as none being held back.
    pub fn set_policies(&self, counted: Option<Vec<(&Policy, Counts)>>) {
        let Some(counted) = counted else {
            return [&self.policies, &self.policy_operators].into_iter().for_each(Family::clear);
        };
        for (state, is_valid) in [("valid", true), ("invalid", false)] {
            let count = counted.iter().filter(|(policy, _)| policy.spec.is_ok() == is_valid).count();
            self.policies.get_or_create(&vec![("state", state.to_owned())]).set(count as i64);
        }
        for mode in [Mode::Apply, Mode::Report] {
            let of_mode =
                counted.iter().filter(|(policy, _)| policy.only_reports() == (mode == Mode::Report));
            for state in ComplianceState::ALL {
                let count = of_mode.clone().map(|(_, counts)| i64::from(counts.of(state))).sum();
                self.policy_operators
                    .get_or_create(&vec![("mode", word(mode)), ("state", word(state))])
                    .set(count);
            }
        }
    }

    pub fn forget_counts(&self) {
        self.operators.clear();
        self.set_policies(None);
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

/// As the API spells it.
fn word(value: impl Serialize) -> String {
    json!(value).as_str().unwrap_or_default().to_owned()
}
