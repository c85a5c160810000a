//! Where a set of workloads can run, in a verdict for each group of nodes.

mod deprecated;

use std::collections::BTreeSet;

use crate::{
    api::{Badge, NodeGroups, Report, Tone},
    config::taint_text,
    grouping::group_by_key,
    scheduling::unschedulable_warning,
    text,
};
pub use deprecated::*;

pub use crate::{
    forecast::Forecast,
    objects::Demand,
    scheduling::{
        Admission, Fleet, KVM, Member, NodeGroup, Obstacle, SCHEDULABLE, Share, Workload, fits,
        is_incidental, tolerates,
    },
};

pub const UNPREDICTED: &str = "Not predicted: the room that other pods have taken, volumes, host ports, topology spread and pod affinity.";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NodeFit {
    /// One for each group of the fleet.
    pub groups: Vec<GroupVerdict>,
    /// The workloads that no node can take.
    pub unschedulable: Vec<String>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct GroupVerdict {
    /// Success where every workload fits on every node, info where each fits on some, a warning where only
    /// some workloads fit, and neutral where none does.
    pub badge: Badge,
    pub reasons: Vec<String>,
}

impl NodeFit {
    /// A cluster with no nodes gives no verdicts.
    pub fn new(fleet: &Fleet, workloads: &[Workload]) -> Self {
        if fleet.groups.is_empty() || workloads.is_empty() {
            return Self::default();
        }
        let shares: Vec<Vec<Vec<Share>>> = fleet
            .groups
            .iter()
            .map(|group| Demand::shares_of_each(workloads.iter().map(|it| &it.demand), group))
            .collect();
        let lands = |at: usize, test: fn(&NodeGroup) -> bool| {
            fleet
                .groups
                .iter()
                .zip(&shares)
                .any(|(group, each)| test(group) && each[at].iter().any(Share::fits))
        };
        let names_where = |test: &dyn Fn(usize, &Workload) -> bool| -> Vec<String> {
            workloads
                .iter()
                .enumerate()
                .filter(|(at, it)| test(*at, it))
                .map(|(_, it)| it.name.clone())
                .collect()
        };
        let on_gpus =
            names_where(&|at, it| lands(at, |group| group.gpus) && !it.demand.belongs_on_gpus(fleet));
        let clashes: BTreeSet<String> = shares[0]
            .iter()
            .flatten()
            .flat_map(|share| &share.obstacles)
            .filter(|obstacle| matches!(obstacle, Obstacle::Clash { .. } | Obstacle::Refused(_)))
            .map(Obstacle::to_string)
            .collect();
        let mut warnings: Vec<String> = clashes.into_iter().collect();
        warnings.extend((!on_gpus.is_empty()).then(|| {
            format!(
                "{} could still land on GPU nodes. A node selector keeps pods off them.",
                text::few(on_gpus)
            )
        }));
        let replaced: BTreeSet<String> = workloads
            .iter()
            .flat_map(|it| &it.replaced)
            .map(|(key, value)| taint_text(key, value, ""))
            .collect();
        warnings.extend((!replaced.is_empty()).then(|| {
            let names = text::few(names_where(&|_, it| !it.replaced.is_empty()));
            format!(
                "The node selector replaces the bundle's own on {names}, and so drops {}.",
                text::list(replaced)
            )
        }));
        Self {
            groups: fleet
                .groups
                .iter()
                .zip(&shares)
                .map(|(group, each)| verdict(group, workloads, each))
                .collect(),
            unschedulable: names_where(&|at, _| !lands(at, |_| true)),
            warnings,
        }
    }

    pub fn unschedulable_warning(&self) -> Option<String> {
        unschedulable_warning(&self.unschedulable)
    }

    /// The positions of the groups: first those where a workload can run, and then the others.
    pub fn order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.groups.len()).collect();
        order.sort_by_key(|at| !self.groups[*at].is_schedulable());
        order
    }

    /// The answer in a line; `None` where there are no verdicts.
    pub fn headline(&self, fleet: &Fleet) -> Option<Badge> {
        let titles = |tones: &[Tone]| {
            let groups =
                fleet.groups.iter().zip(&self.groups).filter(|(_, it)| tones.contains(&it.badge.tone));
            text::few(groups.map(|(group, _)| text::quote(&group.title())))
        };
        let (for_all, for_some) = (titles(&[Tone::Success, Tone::Info]), titles(&[Tone::Warning]));
        let places = match (for_all.is_empty(), for_some.is_empty()) {
            (_, true) => format!("Can run on {for_all}"),
            (true, false) => format!("Can run, divided among {for_some}"),
            (false, false) => format!("Can run on {for_all}, and in part on {for_some}"),
        };
        match self.unschedulable.len() {
            _ if self.groups.is_empty() => None,
            0 => Some(Badge::new(Tone::Success, places)),
            count => Some(Badge::new(
                Tone::Warning,
                format!("{} would be unschedulable", text::count(count, "workload")),
            )),
        }
    }
}

impl GroupVerdict {
    /// Whether any of the workloads can run on any of the group's nodes.
    pub fn is_schedulable(&self) -> bool {
        self.badge.tone != Tone::Neutral
    }
}

/// `shares` has one list for each workload.
fn verdict(group: &NodeGroup, workloads: &[Workload], shares: &[Vec<Share>]) -> GroupVerdict {
    let room: Vec<usize> =
        shares.iter().map(|each| each.iter().filter(|it| it.fits()).map(|it| it.nodes.len()).sum()).collect();
    let (total, admitted) = (group.nodes.len(), room.iter().filter(|nodes| **nodes > 0).count());
    let least = room.iter().copied().min().unwrap_or_default();
    let badge = match () {
        () if admitted == 0 => Badge::new(Tone::Neutral, "Can't run here"),
        () if least == total => Badge::new(Tone::Success, "Can run here"),
        () if least > 0 => Badge::new(Tone::Info, format!("Can run on {least} of them")),
        () => Badge::new(Tone::Warning, format!("{admitted} of {} can run here", workloads.len())),
    };
    let obstacles = workloads.iter().zip(shares).flat_map(|(workload, each)| {
        each.iter().flat_map(|share| &share.obstacles).map(|obstacle| (obstacle, workload.name.as_str()))
    });
    let reason = |(obstacle, names): (&Obstacle, Vec<&str>)| match BTreeSet::from_iter(names) {
        names if names.len() < workloads.len() => format!("For {}: {obstacle}", text::few(names)),
        _ => obstacle.to_string(),
    };
    GroupVerdict { badge, reasons: group_by_key(obstacles).into_iter().map(reason).collect() }
}

/// What "Run on these nodes" does for one group.
#[derive(Clone, Debug, PartialEq)]
pub enum Pick {
    /// The nodes are out of service, or can't run VMs.
    NotOffered,
    /// With a remark where it picks other groups too.
    Offered(Option<String>),
}

impl Pick {
    pub fn new(fleet: &Fleet, group: &NodeGroup, for_vms: bool) -> Self {
        if !group.is_in_service() || (for_vms && !group.runs_vms()) {
            return Self::NotOffered;
        }
        let others = fleet.also_picked(group, for_vms);
        let nodes = text::count(others.iter().map(|it| it.nodes.len()).sum(), "node");
        let titles = text::few(others.iter().map(|it| text::quote(&it.title())));
        Self::Offered((!others.is_empty()).then(|| {
            format!(
                "Choosing this group also allows the {nodes} of {titles}, since no label selects it alone."
            )
        }))
    }
}

impl NodeGroups {
    pub fn unreadable_warning(&self) -> Option<String> {
        let names = text::few(self.unreadable.iter().map(|name| format!("the Node {name}")));
        (!self.unreadable.is_empty())
            .then(|| format!("Berth can't read {names}, and so can't tell whether pods would land there."))
    }
}

impl Report {
    /// Fills in `fit`, with its warnings.
    pub fn add_node_fit(&mut self, fleet: &Fleet, workloads: &[Workload]) {
        let node_fit = NodeFit::new(fleet, workloads);
        self.warnings.extend(node_fit.unschedulable_warning().into_iter().chain(node_fit.warnings));
        self.fit = fits(fleet, workloads);
    }
}
