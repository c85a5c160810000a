//! Every write that one edit leads to.

use std::collections::BTreeSet;

use k8s_openapi::jiff::Timestamp;
use serde::Deserialize;

use super::{ChangedKind, Confirmation, Event, ObjectId, Rollout, Undo, Write};
use crate::{config::Labels, objects::Unreadable, propagation::Compliance};

#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// The edit itself, in order. One that fails ends the save.
    pub writes: Vec<Write>,
    /// To the Subscriptions that inherit from it, side by side. Each can fail by itself.
    pub dependents: Vec<Write>,
    /// Once the dependents are written, to the CSVs of operators that would ignore their new config.
    pub reinstalls: Vec<Write>,
    /// How each operator stands to the policy that is edited.
    pub operators: Vec<Compliance>,
    pub warnings: Vec<String>,
    /// How the edit is stored, where that is worth knowing.
    pub notes: Vec<String>,
    /// What is wrong with any of the objects, to record as Events.
    pub findings: Vec<Event>,
    pub rollout: Option<Rollout>,
    /// What the console and the command line have the user agree to.
    pub confirmations: Vec<Confirmation>,
    pub undo: Option<Undo>,
    /// What the edit would do that the caller has not confirmed. It can then only be previewed.
    pub unconfirmed: Option<String>,
}

/// What a save has learnt so far, for its next plan.
#[derive(Clone, Debug, Default)]
pub struct Attempt {
    pub now: Timestamp,
    /// Once it is, only what follows from it is planned. Making it again could undo a later edit.
    pub edit_is_stored: bool,
    /// A write whose reply was lost, so that it may have been made.
    pub unanswered: Option<Write>,
    /// The paths of fields that this cluster's CRD has turned out to lack.
    pub unknown_fields: BTreeSet<String>,
    /// The dependents that won't be written.
    pub given_up: BTreeSet<ObjectId>,
    /// What is missing from the lists that it plans from.
    pub unreadable: Vec<Unreadable>,
}

impl Plan {
    /// Whether its dependents are to record the uid of an object that it has yet to create.
    pub fn awaits_uid(&self) -> bool {
        !self.dependents.is_empty() && self.writes.iter().any(Write::is_create)
    }

    /// Nothing can be judged in a namespace that doesn't exist yet, nor a binding before its role.
    pub fn can_dry_run(&self, write: &Write) -> bool {
        write.change.kind != ChangedKind::RoleBinding
            && self.created_namespace(&write.change.namespace).is_none()
    }

    /// The annotations of the namespace `name`, where this plan creates it.
    pub fn created_namespace(&self, name: &str) -> Option<Labels> {
        let is_it = |it: &&Write| {
            it.is_create() && it.change.kind == ChangedKind::Namespace && it.change.name == name
        };
        let namespace = self.writes.iter().find(is_it)?.body();
        Some(Labels::deserialize(&namespace["metadata"]["annotations"]).unwrap_or_default())
    }

    /// Whether a write from an earlier plan is no longer needed.
    pub fn is_done_with(&self, earlier: &Write) -> bool {
        self.writes.iter().all(|write| write.change.object() != earlier.change.object())
    }
}
