//! Which nodes can take a pod, by the scheduler's filters that don't depend on other pods.

mod demand;
mod fleet;
mod obstacle;

pub use demand::{Demand, KVM, SCHEDULABLE};
pub use fleet::{Fleet, Member, NodeGroup, is_incidental};
pub use obstacle::{Obstacle, Share, tolerates};
