//! Kubernetes Events on the objects that Berth edits.

use k8s_openapi::{
    api::core::v1 as core,
    apimachinery::pkg::apis::meta::v1::{ObjectMeta, Time},
    jiff::Timestamp,
};
use kube::{Resource, api::PostParams};
use serde_json::json;
use shared::{json::digest, objects::Object};

use super::{Cluster, ClusterError, MANAGER};

/// Kubernetes' own limit for the note of an Event.
const LONGEST_MESSAGE: usize = 1024;

pub trait Subject: Object + Resource<DynamicType = ()> {}
impl<T: Object + Resource<DynamicType = ()>> Subject for T {}

pub struct Event(core::Event);

impl Event {
    /// Something that Berth did.
    pub fn action(subject: &impl Subject, reason: &str, message: &str) -> Self {
        Self::new(subject, "Normal", reason, message, &hex::encode(rand::random::<[u8; 8]>()))
    }

    /// Something that went wrong just now.
    pub fn incident(subject: &impl Subject, reason: &str, message: &str) -> Self {
        Self(core::Event { type_: Some("Warning".to_owned()), ..Self::action(subject, reason, message).0 })
    }

    /// Something that is wrong. It is named after its content, so that it is stored once however
    /// many saves, controllers and restarts find it.
    pub fn finding(subject: &impl Subject, reason: &str, message: &str) -> Self {
        Self::new(subject, "Warning", reason, message, &digest(&json!([subject.uid(), message]))[..16])
    }

    pub fn name(&self) -> &str {
        self.0.name()
    }

    fn new(subject: &impl Subject, kind: &str, reason: &str, message: &str, id: &str) -> Self {
        let stem: String = subject.name().chars().take(200).collect();
        let now = Some(Time(Timestamp::now()));
        Self(core::Event {
            metadata: ObjectMeta {
                name: Some(format!("{}.{id}", stem.trim_end_matches(['.', '-']))),
                namespace: subject.meta().namespace.clone(),
                ..ObjectMeta::default()
            },
            involved_object: subject.object_ref(&()),
            type_: Some(kind.to_owned()),
            reason: Some(reason.to_owned()),
            message: Some(message[..message.floor_char_boundary(LONGEST_MESSAGE)].to_owned()),
            source: Some(core::EventSource { component: Some(MANAGER.to_owned()), host: None }),
            reporting_component: Some(MANAGER.to_owned()),
            count: Some(1),
            first_timestamp: now.clone(),
            last_timestamp: now,
            ..core::Event::default()
        })
    }
}

impl Cluster {
    /// An Event that can't be stored is logged, and fails nothing.
    pub async fn publish(&self, Event(event): Event) {
        let (api, options) = (self.api(Some(event.namespace())), PostParams::default());
        match self.call(|| api.create(&options, &event)).await {
            Ok(_) | Err(ClusterError::Conflict) => {}
            Err(error) => {
                tracing::warn!(namespace = event.namespace(), event = event.name(), %error, "could not record an Event")
            }
        }
    }
}
