//! A policy's status. The comments on these types become the CRD's descriptions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Policy;
use crate::{objects::Condition, text};

/// How one operator stands to one policy. The most pressing is last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum ComplianceState {
    InPlace,
    Overriding,
    WouldChange,
    HeldBack,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(rename = "PolicyCounts")]
pub struct Counts {
    /// The operators that it matches, or that still hold its entries. Each is in one of the other counts.
    pub matched: u32,
    /// The operators that have all that it says.
    pub in_place: u32,
    /// The operators that differ, and can be changed.
    pub would_change: u32,
    /// The operators that can't be given all of it.
    pub held_back: u32,
    /// The operators where something else wins, such as an entry of their own.
    pub overriding: u32,
}

/// What Berth's controller last found.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Status {
    /// The generation of the spec that the counts are for.
    pub observed_generation: i64,
    #[serde(flatten)]
    pub counts: Counts,
    /// Valid says whether the spec can be used, and Ready whether every operator that it matches is in place or overriding.
    pub conditions: Vec<Condition>,
}

impl ComplianceState {
    pub const ALL: [Self; 4] = [Self::InPlace, Self::WouldChange, Self::HeldBack, Self::Overriding];
}

impl Counts {
    pub fn of(&self, state: ComplianceState) -> u32 {
        match state {
            ComplianceState::InPlace => self.in_place,
            ComplianceState::Overriding => self.overriding,
            ComplianceState::WouldChange => self.would_change,
            ComplianceState::HeldBack => self.held_back,
        }
    }
}

impl FromIterator<ComplianceState> for Counts {
    fn from_iter<I: IntoIterator<Item = ComplianceState>>(states: I) -> Self {
        let mut counts = Self::default();
        for state in states {
            counts.matched += 1;
            *match state {
                ComplianceState::InPlace => &mut counts.in_place,
                ComplianceState::Overriding => &mut counts.overriding,
                ComplianceState::WouldChange => &mut counts.would_change,
                ComplianceState::HeldBack => &mut counts.held_back,
            } += 1;
        }
        counts
    }
}

impl Policy {
    /// The reason and the message of its `Ready` condition.
    pub fn readiness(&self, counts: &Counts) -> (&'static str, String) {
        let operators = |count: u32| text::count(count as usize, "operator");
        let Counts { matched, would_change, held_back, .. } = *counts;
        match &self.spec {
            _ if self.is_retracting => (
                "Retracting",
                format!("It is being retracted. Its entries are left on {}.", operators(matched)),
            ),
            Err(_) => ("Invalid", format!("It changes nothing. {}", self.fault().unwrap_or_default())),
            _ if matched == 0 => ("NoMatch", "It matches no Subscription.".to_owned()),
            _ if held_back > 0 => ("HeldBack", format!("It is held back on {}.", operators(held_back))),
            _ if would_change > 0 && self.only_reports() => {
                ("Differs", format!("In Apply mode it would change {}.", operators(would_change)))
            }
            _ if would_change > 0 => {
                ("Progressing", format!("It has yet to reach {}.", operators(would_change)))
            }
            _ => (Status::IN_PLACE, "Every operator that it matches has it, or overrides it.".to_owned()),
        }
    }
}

impl Status {
    pub const IN_PLACE: &str = "InPlace";

    /// What follows this status. A condition keeps its time for as long as it stays true or false.
    pub fn next(&self, policy: &Policy, generation: i64, counts: Counts, now: &str) -> Self {
        let condition = |kind: &str, holds: bool, reason: &str, message: String| {
            let status = if holds { "True" } else { "False" };
            let earlier = self.conditions.iter().find(|it| it.kind == kind && it.status == status);
            Condition {
                kind: kind.to_owned(),
                status: status.to_owned(),
                reason: reason.to_owned(),
                message,
                last_transition_time: earlier
                    .and_then(|it| it.last_transition_time.clone())
                    .or(Some(now.to_owned())),
            }
        };
        let valid = match policy.fault() {
            Some(fault) => condition("Valid", false, "Invalid", fault),
            None => condition("Valid", true, "Valid", "The spec can be used.".to_owned()),
        };
        let (reason, message) = policy.readiness(&counts);
        let ready = condition("Ready", reason == Self::IN_PLACE, reason, message);
        Self { observed_generation: generation, counts, conditions: vec![valid, ready] }
    }
}
