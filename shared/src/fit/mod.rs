//! Which nodes can take a pod, by the scheduler's filters that don't depend on other pods.

mod admission;
mod demand;
mod fleet;
mod forecast;
mod judge;
mod obstacle;
mod pick;
mod picture;

pub use admission::Admission;
pub use demand::{Demand, KVM, SCHEDULABLE};
pub(crate) use fleet::is_passing;
pub use fleet::{Fleet, Member, NodeGroup, is_incidental};
pub use forecast::{Forecast, Heir, Prospect, Workload};
pub use judge::tolerates;
pub use obstacle::{Obstacle, Share};
pub(crate) use pick::toleration_of;
pub(crate) use picture::homeless_warning;
pub use picture::{GroupVerdict, Picture, UNPREDICTED, fits};
