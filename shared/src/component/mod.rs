//! Components: the objects beside Subscriptions and NodePools whose fields place pods. All that Berth
//! knows of a kind is its row in [`table`].

mod inventory;
mod kind;
mod monitoring_yaml;
mod part;
mod row;
mod storage;
mod stored;
mod table;

pub(crate) use crate::config::without;
pub use inventory::{Inventory, PodsByNamespace};
pub use kind::{ComponentId, ComponentKind};
pub use part::{Part, Placement, same_placement};
pub use row::{
    BuiltIn, Group, Merge, Names, PartRow, PodNamespace, Row, Selector, Service, Singleton, Storage,
};
pub(crate) use storage::patch;
pub use stored::{Component, Lock};
