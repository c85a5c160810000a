use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What state an operator, a NodePool or a component is in, and why.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Health {
    pub state: HealthState,
    /// The most pressing first. A state that is a fault has at least one.
    pub causes: Vec<Cause>,
}

/// The best first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum HealthState {
    Ready,
    /// The user may not read enough to tell, or its controller has said nothing yet.
    #[default]
    Unknown,
    Paused,
    Deleting,
    Starting,
    Upgrading,
    WaitingForApproval,
    /// It runs, and something is wrong.
    Degraded,
    /// The old version runs, and the new one can't.
    UpgradeStuck,
    /// It waits for something that won't come by itself.
    Blocked,
    Down,
    Failed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Cause {
    pub kind: FindingKind,
    /// The name of the object that shows it, such as a Deployment, an InstallPlan or a CatalogSource.
    pub object: String,
    pub message: String,
}

/// Among findings of one severity, the most pressing first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum FindingKind {
    Pending,
    BrokenPatch,
    NoVirtHandler,
    OperatorGroups,
    UnpackStuck,
    MissingReference,
    OutOfMemory,
    CrashLoop,
    ImagePull,
    PodRefused,
    CannotStart,
    ResolutionFailed,
    InstallPlanFailed,
    UnpackFailed,
    RequirementsNotMet,
    CsvFailed,
    PoolStopped,
    /// It is down or stalled, and Berth knows no more than the cluster says.
    NotReady,
    NotApplied,
    /// Nodes that run workloads lack a CSI driver's node plugin.
    NoNodePlugin,
    /// The text that holds a component's placement can't be read.
    InvalidPlacement,
    CatalogDown,
    ControllerRights,
    LeftoverCsv,
    NotReschedulable,
    Unreached,
    OnGpuNodes,
    /// A hosted control plane can share a node with another hosted cluster.
    SharedNodes,
    UnlikeParent,
    Conflict,
    Rival,
    Held,
    NotPropagated,
    PolicyInvalid,
    PolicyHeldBack,
    /// Operators lack what a policy in `Report` mode says.
    PolicyDiffers,
    /// Berth can't read an object, and so can't tell what depends on it.
    Unreadable,
    /// A pod that belongs to no operator or NodePool.
    Unschedulable,
    AwaitingApproval,
    /// Berth can't evaluate a pool's patch annotation, which may well be valid.
    Unchecked,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Severity {
    /// Nothing is wrong.
    Info,
    /// It runs, and is misplaced or at risk.
    #[default]
    Warning,
    /// It doesn't run.
    Critical,
}

impl Cause {
    pub fn new(kind: FindingKind, object: &str, message: impl Into<String>) -> Self {
        Self { kind, object: object.to_owned(), message: message.into() }
    }

    pub fn unreadable(object: &crate::objects::Unreadable) -> Self {
        Self::new(FindingKind::Unreadable, &object.name, object.to_string())
    }

    pub fn is_fault(&self) -> bool {
        self.kind.severity() > Severity::Info
    }
}

impl FindingKind {
    /// Where the state of what it is about doesn't say otherwise.
    pub fn severity(self) -> Severity {
        match self {
            Self::AwaitingApproval | Self::Unchecked => Severity::Info,
            _ if self <= Self::NotReady => Severity::Critical,
            _ => Severity::Warning,
        }
    }

    /// Whether OLM has given up, rather than waits.
    pub fn is_olm_failure(self) -> bool {
        matches!(
            self,
            Self::ResolutionFailed | Self::InstallPlanFailed | Self::UnpackFailed | Self::CsvFailed
        )
    }

    /// Whether it keeps a pod from running.
    pub fn is_about_pods(self) -> bool {
        matches!(
            self,
            Self::Pending
                | Self::NoVirtHandler
                | Self::OutOfMemory
                | Self::CrashLoop
                | Self::ImagePull
                | Self::PodRefused
                | Self::CannotStart
                | Self::NotReady
        )
    }
}

impl HealthState {
    pub const ALL: [Self; 12] = [
        Self::Ready,
        Self::Unknown,
        Self::Paused,
        Self::Deleting,
        Self::Starting,
        Self::Upgrading,
        Self::WaitingForApproval,
        Self::Degraded,
        Self::UpgradeStuck,
        Self::Blocked,
        Self::Down,
        Self::Failed,
    ];

    pub fn is_fault(self) -> bool {
        self >= Self::Degraded
    }
}

impl Health {
    pub fn new(state: HealthState, mut causes: Vec<Cause>) -> Self {
        // OLM mends nothing else until the OperatorGroups are right.
        causes.sort_by_key(|cause| (cause.kind != FindingKind::OperatorGroups, cause.kind));
        causes.dedup_by(|a, b| (a.kind, &a.object) == (b.kind, &b.object));
        Self { state, causes }
    }

    pub fn cause(&self, kind: FindingKind) -> Option<&Cause> {
        self.causes.iter().find(|cause| cause.kind == kind)
    }

    /// Of the finding for one of its causes.
    pub fn severity_of(&self, kind: FindingKind) -> Severity {
        match kind.severity() {
            Severity::Info => Severity::Info,
            _ if self.state >= HealthState::Blocked => Severity::Critical,
            _ => Severity::Warning,
        }
    }
}
