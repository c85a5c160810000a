//! Names from earlier releases.
#![allow(deprecated)]

use super::{Demand, Fleet, GroupVerdict, NodeFit, NodeGroup, Workload};
use crate::{
    api::{Fit, Report},
    forecast,
    scheduling::unschedulable_warning,
};

#[deprecated = "use forecast::WorkloadSource"]
pub type Prospect = forecast::WorkloadSource;

#[deprecated = "use forecast::TreeMember"]
pub type Heir = forecast::TreeMember;

#[deprecated = "use NodeFit"]
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Picture {
    pub groups: Vec<GroupVerdict>,
    pub homeless: Vec<String>,
    pub warnings: Vec<String>,
}

impl Picture {
    pub fn new(fleet: &Fleet, workloads: &[Workload]) -> Self {
        let NodeFit { groups, unschedulable, warnings } = NodeFit::new(fleet, workloads);
        Self { groups, homeless: unschedulable, warnings }
    }

    pub fn homeless_warning(&self) -> Option<String> {
        unschedulable_warning(&self.homeless)
    }
}

impl Report {
    #[deprecated = "use add_node_fit"]
    pub fn foresee(&mut self, fleet: &Fleet, workloads: &[Workload]) {
        self.add_node_fit(fleet, workloads);
    }
}

impl Fit {
    #[deprecated = "use is_unschedulable"]
    pub fn is_homeless(&self) -> bool {
        self.is_unschedulable()
    }
}

impl Fleet {
    #[deprecated = "use suggested_group"]
    pub fn likely_home(&self, demand: &Demand, names: &[&str]) -> Option<&NodeGroup> {
        self.suggested_group(demand, names)
    }
}
