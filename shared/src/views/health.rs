//! A verdict in words, the same on every page.

use std::collections::BTreeMap;

use crate::{
    api::{Badge, Cause, FindingKind, Health, HealthState, Notice, Severity, Tone},
    objects::Unreadable,
};

impl HealthState {
    fn word(self) -> &'static str {
        match self {
            Self::Ready => "Installed",
            Self::Unknown => "Unknown",
            Self::Paused => "Paused",
            Self::Deleting => "Deleting",
            Self::Starting => "Starting",
            Self::Upgrading => "Upgrading",
            Self::WaitingForApproval => "Waiting for approval",
            Self::Degraded => "Degraded",
            Self::UpgradeStuck => "Upgrade stuck",
            Self::Blocked => "Blocked",
            Self::Down => "Down",
            Self::Failed => "Failed",
        }
    }

    pub fn tone(self) -> Tone {
        match self {
            Self::Ready => Tone::Success,
            Self::Unknown => Tone::Neutral,
            Self::Paused | Self::WaitingForApproval => Tone::Info,
            Self::Deleting | Self::Starting | Self::Upgrading => Tone::Progress,
            Self::Degraded | Self::UpgradeStuck => Tone::Warning,
            Self::Blocked | Self::Down | Self::Failed => Tone::Danger,
        }
    }
}

impl Severity {
    pub fn tone(self) -> Tone {
        match self {
            Self::Info => Tone::Info,
            Self::Warning => Tone::Warning,
            Self::Critical => Tone::Danger,
        }
    }
}

impl Health {
    /// For an operator, such as "Down: out of memory".
    pub fn badge(&self) -> Badge {
        let text = match self.causes.iter().find(|cause| cause.is_fault()) {
            Some(cause) => format!("{}: {}", self.state.word(), cause.kind.phrase()),
            None => self.state.word().to_owned(),
        };
        Badge::new(self.state.tone(), text)
    }

    pub fn pool_badge(&self) -> Badge {
        match self.state {
            HealthState::Ready => Badge::new(Tone::Success, "Ready"),
            HealthState::Upgrading => Badge::new(Tone::Progress, "Replacing nodes"),
            _ => self.badge(),
        }
    }

    /// One for each cause.
    pub fn notices(&self) -> Vec<Notice> {
        let notice =
            |cause: &Cause| Notice::new(self.severity_of(cause.kind).tone(), &cause.title(), &cause.message);
        self.causes.iter().map(notice).collect()
    }
}

/// How many of `states` there are of each, the worst first, such as "2 down" and "15 ready".
pub fn state_counts(states: impl IntoIterator<Item = HealthState>) -> Vec<Badge> {
    let mut counts: BTreeMap<HealthState, usize> = BTreeMap::new();
    states.into_iter().for_each(|state| *counts.entry(state).or_default() += 1);
    let badge = |(state, count): (HealthState, usize)| {
        let word = if state == HealthState::Ready { "ready".to_owned() } else { state.word().to_lowercase() };
        Badge::new(state.tone(), format!("{count} {word}"))
    };
    counts.into_iter().rev().map(badge).collect()
}

impl Cause {
    fn title(&self) -> String {
        let object = &self.object;
        match self.kind {
            FindingKind::Pending => format!("{object} is unschedulable"),
            FindingKind::CannotStart => format!("{object} can't start"),
            FindingKind::OperatorGroups if object.is_empty() => "No OperatorGroup".to_owned(),
            FindingKind::OperatorGroups => "More than one OperatorGroup".to_owned(),
            FindingKind::UnpackStuck => "OLM's unpack Job is unschedulable".to_owned(),
            FindingKind::InstallPlanFailed if !object.is_empty() => format!("InstallPlan {object} failed"),
            FindingKind::CsvFailed => format!("{object} failed"),
            kind => kind.heading().to_owned(),
        }
    }
}

impl FindingKind {
    pub fn heading(self) -> &'static str {
        self.words().0
    }

    /// What follows the state in a badge.
    fn phrase(self) -> &'static str {
        self.words().1
    }

    /// By its kind alone. A finding's own severity also counts whether its operator still runs.
    pub fn tone(self) -> Tone {
        self.severity().tone()
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Pending => ("Unschedulable", "unschedulable"),
            Self::BrokenPatch => ("Broken patch annotation", "broken patch annotation"),
            Self::NoVirtHandler => ("No virt-handler on its nodes", "no virt-handler"),
            Self::OperatorGroups => ("Not exactly one OperatorGroup", "OperatorGroups"),
            Self::UnpackStuck => ("Unschedulable unpack Job", "unpack Job"),
            Self::MissingReference => ("Missing ConfigMap or Secret", "missing reference"),
            Self::OutOfMemory => ("Out of memory", "out of memory"),
            Self::CrashLoop => ("Crash loop", "crash loop"),
            Self::ImagePull => ("Image can't be pulled", "image pull"),
            Self::PodRefused => ("Pods are refused", "pods refused"),
            Self::CannotStart => ("Container can't start", "can't start"),
            Self::ResolutionFailed => ("Resolution failed", "resolution"),
            Self::InstallPlanFailed => ("InstallPlan failed", "InstallPlan"),
            Self::UnpackFailed => ("Unpacking failed", "unpack Job"),
            Self::RequirementsNotMet => ("Requirements not met", "requirements not met"),
            Self::CsvFailed => ("ClusterServiceVersion failed", "ClusterServiceVersion"),
            Self::PoolStopped => ("Stopped by HyperShift", "stopped by HyperShift"),
            Self::NotReady => ("Not ready", "not ready"),
            Self::NotApplied => ("Saved but not applied", "config not applied"),
            Self::NoNodePlugin => ("Nodes lack the CSI node plugin", "nodes lack the plugin"),
            Self::InvalidPlacement => ("Invalid placement", "invalid placement"),
            Self::SharedNodes => ("Can share nodes with another tenant", "shared nodes"),
            Self::CatalogDown => ("Catalog is down", "catalog down"),
            Self::ControllerRights => ("Berth's controller lacks rights", "missing rights"),
            Self::LeftoverCsv => ("Left over from an uninstall", "left over"),
            Self::NotReschedulable => ("Unschedulable after a restart", "unschedulable after a restart"),
            Self::Unreached => ("Unschedulable, not managed by OLM", "unschedulable"),
            Self::OnGpuNodes => ("On GPU nodes", "on GPU nodes"),
            Self::UnlikeParent => {
                ("Runs outside its parent's node selector", "outside its parent's node selector")
            }
            Self::Conflict => ("Parents disagree", "parents disagree"),
            Self::Rival => ("Reverted by another tool", "reverted by another tool"),
            Self::Held => ("Propagation on hold", "propagation on hold"),
            Self::NotPropagated => ("Config is not passed on", "config not passed on"),
            Self::PolicyInvalid => ("Invalid policy", "invalid policy"),
            Self::PolicyHeldBack => ("Policy held back", "policy held back"),
            Self::PolicyDiffers => ("Operators differ from a policy", "differs from a policy"),
            Self::Unreadable => ("Can't be read", "an object can't be read"),
            Self::Unschedulable => ("Unschedulable", "unschedulable"),
            Self::AwaitingApproval => ("Waiting for approval", "waiting for approval"),
            Self::Unchecked => ("Berth can't check this pool", "not checked"),
        }
    }
}

/// For a page that lacks these objects.
pub(super) fn unreadable_notices(
    unreadable: &[Unreadable],
    is_missed: impl Fn(&Unreadable) -> bool,
) -> Vec<Notice> {
    const SHOWN: usize = 5;
    let notice =
        |it: &Unreadable| Notice::new(Tone::Warning, &format!("A {} is left out", it.kind), it.to_string());
    unreadable.iter().filter(|it| is_missed(it)).take(SHOWN).map(notice).collect()
}
