//! What the console's pages show. A function that ends in `_in` judges health from a whole survey, and
//! its namesake from the little that it is given.

mod awaited;
mod cluster_name;
mod component_parts;
mod components;
mod csv;
mod deprecated;
mod events;
mod health;
mod isolation;
mod namespaces;
mod nodes;
mod operators;
mod overview;
mod policies;
mod pool_dependencies;
mod pools;
mod progress;
mod report;
mod shared_nodes;
mod status;
mod subscription;
mod tenants;
mod tree;
mod what_if;

use std::{collections::BTreeSet, sync::Arc};

pub use awaited::{awaited_in, awaited_operators, awaited_pods, awaited_vms, awaited_vms_in};
pub use cluster_name::cluster_name;
pub use component_parts::{EntryOrigin, PlacementLine, lines_beside};
pub use components::{component, components, placement_sources};
pub use csv::{csv, csv_in};
pub use deprecated::*;
pub use events::recent_events;
pub use health::state_counts;
pub use isolation::{isolation, isolation_in};
pub use namespaces::{home_namespace, namespace_choices, namespaces_to_try};
pub(crate) use nodes::workload_notices;
pub use nodes::{node_traits, nodes};
pub use operators::{operators, operators_in, search};
pub use policies::{policy, policy_notices, policy_preview, policy_summary, restart_summary};
pub use pools::{pool, pool_in, pools, pools_in};
pub(crate) use shared_nodes::Sharing;
pub use subscription::{subscription, subscription_in};
pub use what_if::{EditFirst, WorkloadList};

use crate::objects::Pod;
pub use crate::{nodepool::EXTERNAL, objects::Hosting};

/// What the Subscription tab needs beyond the snapshot.
#[derive(Clone, Debug, Default)]
pub struct SubscriptionContext {
    /// `None` where the user may not list them.
    pub pods: Option<Vec<Arc<Pod>>>,
    /// The controller's recent reports of a rival manager: a Subscription's uid, and the message.
    pub rivals: Vec<(String, String)>,
    pub editable: Editable,
    pub may_uninstall: bool,
}

/// The Subscriptions that the user may patch.
#[derive(Clone, Debug, Default)]
pub struct Editable {
    pub all: bool,
    pub names: BTreeSet<String>,
}

impl Editable {
    pub fn includes(&self, name: &str) -> bool {
        self.all || self.names.contains(name)
    }
}
