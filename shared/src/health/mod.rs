//! The one judgement of health: what state an operator is in, and why. Every page and command shows it.
//!
//! Whatever is not well is starting for a limited time, and after that is a fault even if its cause is unknown.

mod catalog;
mod clock;
mod component;
mod olm;
mod operator;
mod pod;
mod survey;
mod unpacking;
mod verdict;
mod workload;

pub use catalog::catalog_fault;
pub use clock::{Clock, Grace};
pub use component::{component_health, nodes_without_plugin, reached_nodes, usual_demand};
pub use operator::Judge;
pub use pod::pod_fault;
pub use survey::Survey;
pub use verdict::{Cause, FindingKind, Health, HealthState, Severity};
pub use workload::{current_pods, is_rolling};

pub(crate) use olm::group_fault;
