//! The object that a dialog edits.

use std::pin::Pin;

use leptos::prelude::*;
use shared::{
    api::{ChangedKind, State},
    fit::Forecast,
    propagation::Propagate,
};

use crate::api::{self, Patch, Reply, Saved};

/// The object as it was when editing began.
#[derive(Clone, Default, PartialEq)]
pub struct Baseline {
    pub settings: State,
    pub propagate: Option<Propagate>,
    pub etag: String,
    /// Channel and approval have their own.
    pub updates_etag: String,
}

impl Baseline {
    pub fn etag_for(&mut self, patch: &Patch) -> &mut String {
        if patch.route == "updates" { &mut self.updates_etag } else { &mut self.etag }
    }
}

type Reading = Pin<Box<dyn Future<Output = Reply<Baseline>>>>;

#[derive(Clone, Copy)]
pub struct Subject {
    pub kind: ChangedKind,
    pub name: StoredValue<String>,
    pub url: StoredValue<String>,
    pub base: RwSignal<Baseline>,
    /// Reads the object at an address, as it is now.
    pub read_again: fn(String) -> Reading,
    pub on_saved: Callback<Saved>,
    pub on_done: Callback<()>,
    pub on_close: Callback<()>,
}

impl Subject {
    /// Read again whenever editing goes on from a newer version.
    pub fn forecast(self) -> Signal<Option<Reply<Forecast>>> {
        let forecast = LocalResource::new(move || {
            self.base.track();
            api::get(api::below(&self.url.get_value(), "forecast"))
        });
        Memo::new(move |_| forecast.get()).into()
    }
}
