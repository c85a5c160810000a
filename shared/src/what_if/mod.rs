//! What a change to some nodes would do to every workload. Berth never makes that change.

mod change;
mod fit_cache;
mod impact;
mod typed;
mod workloads;

pub use change::{ChangedNodes, NodeChange, NodeChoiceError};
pub use impact::{Consequence, Impact, impacts};
pub use typed::TypedChange;
pub use workloads::{ClusterWorkload, NODE_POOL, WorkloadSurvey};
