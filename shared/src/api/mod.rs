//! The HTTP API's requests and replies. They are data only: what is said of them is in `views`.

mod catalog;
mod cluster;
mod component;
mod event;
mod install;
mod nodepool;
mod nodes;
mod operator;
mod overview;
mod policy;
mod problem;
mod report;
mod subscription;
mod tree;

pub use catalog::*;
pub use cluster::*;
pub use component::*;
pub use event::*;
pub use install::*;
pub use nodepool::*;
pub use nodes::*;
pub use operator::*;
pub use overview::*;
pub use policy::*;
pub use problem::*;
pub use report::*;
pub use subscription::*;
pub use tree::*;

// The types of lower layers that requests and replies are made of.
pub use crate::{
    component::{ComponentId, ComponentKind},
    component_save::ComponentEdit,
    health::{Cause, FindingKind, Health, HealthState, Severity},
    lifecycle::{Install, Removal, Removed},
    nodepool::PlacementEdit,
    objects::{EnvSource, EnvSources, PackageId, SourceKind, Version},
    package::{
        ChannelView, InstallMode, Installed, NamespaceTemplate, PackageView, ProvidedApi, Tile, WebLink,
    },
    propagation::Compliance,
    save::{Approval, ConfigEdit, Edit, InheritanceEdit, UpdatesEdit},
    scheduling::{Fit, Rejection},
    what_if::TypedChange,
    write::{Change, ChangedKind, Confirmation, Outcome, Rollout, State, Undo},
};
