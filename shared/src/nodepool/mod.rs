//! Placing a KubeVirt NodePool's VMs. The NodePool API has no tolerations, so they go through
//! HyperShift's JSON patch annotation, which other people write too.

mod budget;
mod decode;
mod deprecated;
mod edit;
mod error;
mod evaluate;
mod health;
mod isolation;
mod patch;
mod rewrite;
mod rollout;
mod save;
mod size;
mod template;

pub use deprecated::*;
pub use edit::{Edited, PlacementEdit};
pub use error::{AnnotationError, EditError, OperationError, PatchError, RewriteError, SyntaxError};
pub use health::{pool_demand, pool_health};
pub use isolation::{Neighbour, isolates, isolation_term};
pub use rollout::rollout;
pub use save::{etag, plan_edit, same_placement, warnings};
pub use template::{Rendered, Template};

/// On a NodePool or its HostedCluster.
pub const JSON_PATCH: &str = "hypershift.openshift.io/kubevirt-vm-jsonpatch";
/// The field that a later HyperShift may have.
pub const NATIVE_FIELD: &str = "spec.platform.kubevirt.tolerations";

pub const EXTERNAL: &str =
    "Its VMs run on external infrastructure, so checks against this cluster's nodes don't apply.";
