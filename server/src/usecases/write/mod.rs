//! The one way to write. A kind gives its snapshot, its plan and its workloads, and all else is here.

mod apply;
mod dependents;
mod dry_run;
mod in_flight;
mod reinstalls;
mod save;
mod tries;

use std::sync::Arc;

use serde::de::DeserializeOwned;
use shared::{
    api::Report,
    scheduling::Workload,
    write::{Attempt, Plan},
};

pub(super) use apply::NotApplied;
pub(super) use in_flight::SavesInFlight;
pub(super) use tries::ReinstallTries;

use super::{Berth, Result};

/// An edit of one kind of object.
pub trait Saveable: Send + Sync + Sized + 'static {
    /// The object that it edits.
    type Object: DeserializeOwned + Send + Sync;
    /// Whatever else its plan needs.
    type Context: Send + Sync;

    /// With `earlier`, it need only read again what a save's patches can change.
    fn read(
        &self,
        berth: &Berth,
        target: &Target,
        earlier: Option<&Self::Context>,
    ) -> impl Future<Output = Result<Read<Self>>> + Send;

    fn etag(&self, object: &Self::Object) -> String;

    fn plan(&self, read: &Read<Self>, attempt: &Attempt) -> Result<Plan>;

    /// The pods after the edit; `None` where this cluster's nodes have no bearing on it.
    fn workloads(&self, read: &Read<Self>) -> Option<Workloads>;

    /// Any check beside the dry run of the plan's own writes. Returns warnings.
    fn check(&self, _: &Berth, _: &Read<Self>, _: &Plan) -> impl Future<Output = Result<Vec<String>>> + Send {
        async { Ok(Vec::new()) }
    }
}

/// What an edit is planned from.
pub struct Read<E: Saveable> {
    pub object: Arc<E::Object>,
    pub context: E::Context,
}

pub struct Workloads {
    /// Where the pods are made.
    pub namespace: String,
    pub all: Vec<Workload>,
}

pub type EtagTest = Box<dyn Fn(&str) -> bool + Send + Sync>;

/// The object that a write is aimed at.
pub struct Target {
    /// Empty for a kind that has none.
    pub namespace: String,
    pub name: String,
    /// Whether the caller's copy has this ETag.
    pub is_current: EtagTest,
    pub options: WriteOptions,
}

impl Target {
    /// With no ETag to check.
    pub fn unguarded(namespace: &str, name: &str, options: WriteOptions) -> Self {
        Self {
            namespace: namespace.to_owned(),
            name: name.to_owned(),
            is_current: Box::new(|_| true),
            options,
        }
    }
}

#[derive(Clone, Default)]
pub struct WriteOptions {
    pub dry_run: bool,
    /// Whether the report says which nodes fit, which takes a list of them all.
    pub with_fit: bool,
    /// Whether a dry run's report has the change in forms for other tools.
    pub with_export: bool,
    /// The `confirmationTag` of the preview that the user has agreed to.
    pub confirmed: Option<String>,
}

pub struct Saved {
    pub report: Report,
    /// Of the object as this save left it. A later read could hold an edit that the caller has not seen.
    pub etag: String,
}
