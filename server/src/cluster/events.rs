//! Kubernetes Events on the objects that Berth edits.
//!
//! kube's `Recorder` won't do. It folds Events of one reason into a series that keeps only the first
//! message, it can't store a finding once across restarts, and it needs rights in `events.k8s.io`.

use k8s_openapi::{
    api::core::v1 as core,
    apimachinery::pkg::apis::meta::v1::{ObjectMeta, Time},
    jiff::Timestamp,
};
use kube::api::PostParams;
use serde_json::json;
use shared::{
    json::digest,
    objects::Object,
    write::{self, ChangedKind},
};

use super::{Cluster, ClusterError, Listing, MANAGER, Selection};

/// Kubernetes' own limit for the note of an Event.
const LONGEST_MESSAGE: usize = 1024;

/// Where Kubernetes keeps the Events of objects that have no namespace.
const CLUSTER_EVENTS: &str = "default";

const USER: &str = "berth.console/user";

pub struct Event {
    object: core::Event,
}

impl Event {
    /// Something that Berth did.
    pub fn action(content: &write::Event) -> Self {
        Self::new(content, "Normal", &random_id())
    }

    /// Something that went wrong just now.
    pub fn incident(content: &write::Event) -> Self {
        Self::new(content, "Warning", &random_id())
    }

    /// Something that is wrong. It is named after its content, so that it is stored once however
    /// many saves, controllers and restarts find it.
    pub fn finding(content: &write::Event) -> Self {
        let uid = content.regarding.uid.as_deref().unwrap_or_default();
        Self::new(content, "Warning", &digest(&json!([uid, content.message]))[..16])
    }

    /// Names the user in an action's message, and in an annotation for scripts.
    pub fn by(mut self, user: &str) -> Self {
        if let Some(message) =
            self.object.message.as_mut().filter(|_| self.object.type_.as_deref() == Some("Normal"))
        {
            let signature = format!(" By {user}.");
            message.truncate(message.floor_char_boundary(LONGEST_MESSAGE.saturating_sub(signature.len())));
            message.push_str(&signature);
            self.object.metadata.annotations = Some([(USER.to_owned(), user.to_owned())].into());
        }
        self
    }

    pub fn name(&self) -> &str {
        self.object.name()
    }

    fn new(write::Event { regarding, reason, message }: &write::Event, kind: &str, id: &str) -> Self {
        let stem: String = regarding.name.iter().flat_map(|name| name.chars()).take(200).collect();
        let now = Some(Time(Timestamp::now()));
        let object = core::Event {
            metadata: ObjectMeta {
                name: Some(format!("{}.{id}", stem.trim_end_matches(['.', '-']))),
                namespace: regarding.namespace.clone().or(Some(CLUSTER_EVENTS.to_owned())),
                ..ObjectMeta::default()
            },
            involved_object: regarding.clone(),
            type_: Some(kind.to_owned()),
            reason: Some((*reason).to_owned()),
            message: Some(message[..message.floor_char_boundary(LONGEST_MESSAGE)].to_owned()),
            source: Some(core::EventSource { component: Some(MANAGER.to_owned()), host: None }),
            reporting_component: Some(MANAGER.to_owned()),
            count: Some(1),
            first_timestamp: now.clone(),
            last_timestamp: now,
            ..core::Event::default()
        };
        Self { object }
    }
}

fn random_id() -> String {
    hex::encode(rand::random::<[u8; 8]>())
}

impl Cluster {
    pub async fn events_of(&self, kind: ChangedKind, namespace: &str, name: &str) -> Listing<core::Event> {
        let fields = format!("involvedObject.kind={},involvedObject.name={name}", kind.object_kind());
        self.select(
            Selection::all(Some(if namespace.is_empty() { CLUSTER_EVENTS } else { namespace }))
                .with_fields(&fields),
        )
        .await
    }

    /// An Event that can't be stored is logged, and fails nothing.
    pub async fn publish(&self, Event { object: event }: Event) {
        let (api, options) = (self.api(Some(event.namespace())), PostParams::default());
        match self.call(|| api.create(&options, &event)).await {
            Ok(_) | Err(ClusterError::Conflict { .. }) => {}
            Err(error) => {
                tracing::warn!(namespace = event.namespace(), event = event.name(), %error, "could not record an Event")
            }
        }
    }
}
