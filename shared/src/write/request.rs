//! One write to one object.

use k8s_openapi::{api::core::v1::ObjectReference, jiff::Timestamp};
use serde_json::Value;

use super::{Change, ChangedKind, Outcome, State, change};
use crate::{
    objects::{Object, Subscription},
    unstick::{self, Stuck},
};

#[derive(Clone, Debug)]
pub struct Write {
    /// Its line in the report, which also names the object.
    pub change: Change,
    pub request: Request,
    /// To record once it is made.
    pub event: Option<Event>,
}

#[derive(Clone, Debug)]
pub enum Request {
    Create(Value),
    /// A create for which any object of that name will do.
    CreateIfAbsent(Value),
    /// A merge patch, guarded by `resourceVersion`.
    Patch(Value),
    Reinstall(Box<Reinstall>),
    /// A merge patch of the status, guarded by `resourceVersion`.
    Status(Value),
    /// With the `uid` and `resourceVersion` that the object must have.
    Delete(Value),
}

/// Has OLM render an operator's Deployments again.
#[derive(Clone, Debug)]
pub struct Reinstall {
    /// With the config that is to be applied. Tries are counted for each config.
    pub subscription: Subscription,
    /// For the CSV's status, guarded by `resourceVersion`.
    pub patch: Value,
    /// What to say once no try is left.
    pub if_ineffective: String,
}

/// What a Kubernetes Event is to say.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub regarding: ObjectReference,
    pub reason: &'static str,
    pub message: String,
}

impl Event {
    pub fn new<T: Object>(object: &T, reason: &'static str, message: impl Into<String>) -> Self {
        let metadata = object.metadata();
        let regarding = ObjectReference {
            api_version: Some(T::API_VERSION.to_owned()),
            kind: Some(T::KIND.to_owned()),
            name: metadata.name.clone(),
            namespace: metadata.namespace.clone(),
            uid: metadata.uid.clone(),
            ..ObjectReference::default()
        };
        Self { regarding, reason, message: message.into() }
    }

    /// It has no uid, which only the reply to the write can give.
    pub fn of_creation(change: &Change) -> Self {
        let regarding = ObjectReference {
            api_version: Some(change.kind.api_version().to_owned()),
            kind: Some(change.kind.object_kind()),
            name: Some(change.name.clone()),
            namespace: Some(change.namespace.clone()).filter(|it| !it.is_empty()),
            ..ObjectReference::default()
        };
        Self {
            regarding,
            reason: "Created",
            message: format!("Created the {}. {}", change.kind, change.summary()),
        }
    }
}

impl Write {
    pub(crate) fn create(kind: ChangedKind, namespace: &str, name: &str, mut object: Value) -> Self {
        object["apiVersion"] = kind.api_version().into();
        object["kind"] = kind.object_kind().into();
        object["metadata"]["name"] = name.into();
        if !namespace.is_empty() {
            object["metadata"]["namespace"] = namespace.into();
        }
        let change = Change {
            kind,
            namespace: namespace.to_owned(),
            name: name.to_owned(),
            title: name.to_owned(),
            before: State::default(),
            after: State::default(),
            outcome: Outcome::Created,
            reason: None,
            shared_with: Vec::new(),
        };
        // A plan doesn't read these, so it can't know whether an earlier try made them.
        let request = match kind {
            ChangedKind::Role | ChangedKind::RoleBinding | ChangedKind::CustomResourceDefinition => {
                Request::CreateIfAbsent(object)
            }
            _ => Request::Create(object),
        };
        Self { change, request, event: None }
    }

    /// The new object, or the patch.
    pub fn body(&self) -> &Value {
        match &self.request {
            Request::Create(body)
            | Request::CreateIfAbsent(body)
            | Request::Patch(body)
            | Request::Status(body)
            | Request::Delete(body) => body,
            Request::Reinstall(reinstall) => &reinstall.patch,
        }
    }

    pub fn is_create(&self) -> bool {
        matches!(self.request, Request::Create(_) | Request::CreateIfAbsent(_))
    }

    pub fn reinstall(subscription: &Subscription, stuck: &Stuck, now: Timestamp) -> Self {
        let (csv, cause) = (stuck.csv.name(), stuck.message());
        Self {
            change: Change::of_reinstall(stuck),
            request: Request::Reinstall(Box::new(Reinstall {
                subscription: subscription.clone(),
                patch: stuck.status_patch(&format!("{now:.0}")),
                if_ineffective: format!(
                    "OLM was asked three times to reinstall {csv}, to no effect. {cause}."
                ),
            })),
            event: Some(Event::new(
                subscription,
                "ReinstallRequested",
                format!("Asked OLM to reinstall {csv}. {cause}."),
            )),
        }
    }
}

impl Change {
    /// The report's line for setting a CSV back to `Pending`.
    pub(crate) fn of_reinstall(stuck: &Stuck) -> Self {
        let phase = |phase: &str| State { phase: Some(phase.to_owned()), ..State::default() };
        let title =
            if stuck.csv.display_name.is_empty() { stuck.csv.name() } else { &stuck.csv.display_name };
        change(
            ChangedKind::ClusterServiceVersion,
            stuck.csv,
            title,
            phase(&stuck.csv.status.phase),
            phase(unstick::PHASE),
        )
    }
}
