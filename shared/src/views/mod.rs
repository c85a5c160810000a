//! What the console's pages show, worked out from snapshots.

mod awaited;
mod csv;
mod deprecated;
mod isolation;
mod namespaces;
mod nodes;
mod operators;
mod pools;
mod progress;
mod report;
mod status;
mod subscription;
mod tree;

use std::{collections::BTreeSet, sync::Arc};

pub use awaited::{awaited_operators, awaited_vms};
pub use csv::csv;
pub use deprecated::*;
pub use isolation::isolation;
pub use namespaces::{home_namespace, namespace_choices};
pub use nodes::node_traits;
pub use operators::{operators, search};
pub use pools::{pool, pools};
pub use subscription::subscription;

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
