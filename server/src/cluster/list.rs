//! What a list returns. Each object is read by itself, so that a bad one spoils no other.

use std::sync::Arc;

use kube::Resource;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::value::RawValue;
use shared::objects::Unreadable;

use super::Listed;

pub(super) struct List<T> {
    pub objects: Vec<Arc<T>>,
    pub unreadable: Vec<Unreadable>,
    /// For a watch to go on from.
    pub resource_version: String,
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self { objects: Vec::new(), unreadable: Vec::new(), resource_version: String::new() }
    }
}

impl<T: Listed> List<T> {
    pub fn push(&mut self, item: &RawValue) {
        self.add(read(item));
    }

    pub fn add(&mut self, object: Result<T, Unreadable>) {
        match object {
            Ok(mut object) => {
                // A list is sorted by name, so the pods of one workload are neighbours.
                self.objects.last().into_iter().for_each(|last| object.share_with(last));
                self.objects.push(Arc::new(object));
            }
            Err(unreadable) => self.unreadable.push(unreadable),
        }
    }
}

pub(super) fn read<T: Resource<DynamicType = ()> + DeserializeOwned>(
    item: &RawValue,
) -> Result<T, Unreadable> {
    serde_json::from_str(item.get()).map_err(|error| {
        let (Identity { namespace, name, .. }, cause) =
            (Identity::of(item).unwrap_or_default(), error.to_string());
        let cause = cause.rsplit_once(" at line ").map_or(cause.as_str(), |(cause, _)| cause);
        Unreadable {
            kind: T::kind(&()).into_owned(),
            namespace,
            name,
            cause: cause.chars().take(200).collect(),
        }
    })
}

/// As little of an object as says which one it is.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Identity {
    pub namespace: String,
    pub name: String,
    pub resource_version: String,
}

impl Identity {
    pub fn of(object: &RawValue) -> serde_json::Result<Self> {
        #[derive(Deserialize)]
        struct Object {
            metadata: Identity,
        }
        serde_json::from_str::<Object>(object.get()).map(|it| it.metadata)
    }
}
