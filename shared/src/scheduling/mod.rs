//! Node fit: which nodes can take a pod, by the scheduler's filters that don't depend on other pods.

mod admission;
mod demand;
mod eviction;
mod fleet;
mod judge;
mod obstacle;
mod pick;
mod reach;
mod restriction;
mod workload;

pub use admission::Admission;
pub use demand::{KVM, SCHEDULABLE};
pub use fleet::{Fleet, Member, NodeGroup, is_incidental};
pub(crate) use fleet::{is_passing, text as taint_text_of};
pub use judge::tolerates;
pub use obstacle::{Obstacle, Share};
pub(crate) use pick::toleration_of;
pub use restriction::{ALLOWED_TOLERATIONS, DEFAULT_TOLERATIONS};
pub(crate) use workload::unschedulable_warning;
pub use workload::{Fit, Rejection, Workload, fits};
