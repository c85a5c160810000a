//! How long something may take before it counts as a fault.

use k8s_openapi::jiff::Timestamp;

/// In seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grace {
    /// For a controller to answer a change.
    Reaction = 15,
    /// For objects that are created one after another.
    Creation = 60,
    /// For a pod to pull its images and become ready. It is OLM's install timeout too.
    Pod = 300,
    /// For OLM to get from a Subscription to a CSV. It is the deadline of an unpack Job too.
    Install = 600,
    /// For a machine to become a node. It is HyperShift's own timeout too.
    Machine = 1200,
}

impl Grace {
    pub fn minutes(self) -> i64 {
        self as i64 / 60
    }
}

/// The time of a survey. Without one, and for an object without a time, nothing is recent and nothing is overdue.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    now: Option<Timestamp>,
}

impl Clock {
    pub fn at(now: Timestamp) -> Self {
        Self { now: Some(now) }
    }

    fn age(self, time: Option<Timestamp>) -> Option<i64> {
        Some(self.now?.as_second() - time?.as_second())
    }

    /// A time just ahead counts too, since the cluster's clock is not Berth's.
    pub fn is_within(self, grace: Grace, time: Option<Timestamp>) -> bool {
        self.age(time).is_some_and(|age| age.abs() < grace as i64)
    }

    pub fn is_past(self, grace: Grace, time: Option<Timestamp>) -> bool {
        self.age(time).is_some_and(|age| age >= grace as i64)
    }
}
