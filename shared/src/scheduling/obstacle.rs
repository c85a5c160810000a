//! Why a node can't take a pod.

use std::fmt;

use k8s_openapi::api::core::v1::Taint;

use super::{KVM, SCHEDULABLE, demand::is_kubevirt_label, fleet};
use crate::{config::taint_text, quantity};

#[derive(Clone, Debug, PartialEq)]
pub enum Obstacle<'a> {
    /// The pod's selector and the namespace's have different values for a key.
    Clash {
        key: &'a str,
        own: &'a str,
        imposed: &'a str,
    },
    Cordoned,
    Taint(&'a Taint),
    Label(&'a str, &'a str),
    ImposedLabel(&'a str, &'a str),
    Affinity,
    Resource(String, f64),
    /// Admission refuses the pod, for this reason.
    Refused(&'a str),
    /// This hosted cluster has a VM or an importer there, and one of the two keeps other clusters away.
    Occupied(&'a str),
}

impl Obstacle<'_> {
    /// Whether tolerating more would remove it.
    pub fn is_taint(&self) -> bool {
        matches!(self, Self::Taint(_) | Self::Cordoned)
    }

    /// Whether it is only that virt-handler doesn't run on the node.
    pub fn is_lack_of_kubevirt(&self) -> bool {
        matches!(self, Self::Label(key, _) if is_kubevirt_label(key))
            || matches!(self, Self::Resource(name, _) if name == KVM)
    }
}

impl fmt::Display for Obstacle<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let label = |key, value| taint_text(key, value, "");
        match self {
            Self::Clash { key, own, imposed } => write!(
                out,
                "OpenShift refuses the pod: {} clashes with the namespace's node selector {}.",
                label(key, own),
                label(key, imposed)
            ),
            Self::Refused(reason) => write!(out, "Admission refuses the pod: {reason}."),
            Self::Occupied(cluster) => {
                write!(
                    out,
                    "A VM or volume import of {cluster} runs there, and isolation keeps the two clusters apart."
                )
            }
            Self::Cordoned => write!(out, "The node is cordoned."),
            Self::Taint(taint) => write!(out, "The taint {} is not tolerated.", fleet::text(taint)),
            Self::Label(SCHEDULABLE, _) => {
                write!(out, "KubeVirt has not labelled the node {SCHEDULABLE}=true.")
            }
            Self::Label(key, value) => write!(out, "The label {} is missing.", label(key, value)),
            Self::ImposedLabel(key, value) => {
                write!(
                    out,
                    "The label {}, from the namespace's node selector, is missing.",
                    label(key, value)
                )
            }
            Self::Affinity => write!(out, "The required node affinity is not met."),
            Self::Resource(name, _) if name == KVM => write!(out, "The node has no KVM device ({KVM})."),
            Self::Resource(name, amount) => {
                write!(out, "The node has less {name} than the {} requested.", quantity::text(*amount))
            }
        }
    }
}

/// The nodes of a group that have the same obstacles, by position.
#[derive(Clone, Debug)]
pub struct Share<'a> {
    pub obstacles: Vec<Obstacle<'a>>,
    pub nodes: Vec<usize>,
}

impl Share<'_> {
    pub fn fits(&self) -> bool {
        self.obstacles.is_empty()
    }

    pub fn reason(&self) -> String {
        self.obstacles.iter().map(Obstacle::to_string).collect::<Vec<_>>().join(" ")
    }
}
