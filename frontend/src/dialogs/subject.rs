//! What a dialog edits: a Subscription or a NodePool.

use leptos::prelude::*;
use shared::{
    api::{ChangedKind, PoolView, Report, State, SubscriptionView},
    fit::Forecast,
    propagation::Propagate,
};

use crate::api::{self, Patch, Reply};

/// The object as it was when editing began.
#[derive(Clone, PartialEq)]
pub struct Basis {
    pub settings: State,
    pub propagate: Option<Propagate>,
    etag: String,
    /// Channel and approval have their own.
    updates_etag: String,
}

impl Basis {
    pub fn etag_for(&mut self, patch: &Patch) -> &mut String {
        if patch.route == "updates" { &mut self.updates_etag } else { &mut self.etag }
    }
}

impl From<&SubscriptionView> for Basis {
    fn from(view: &SubscriptionView) -> Self {
        Self {
            settings: view.settings(),
            propagate: view.propagate.clone(),
            etag: view.etag.clone(),
            updates_etag: view.updates.etag.clone(),
        }
    }
}

impl From<&PoolView> for Basis {
    fn from(view: &PoolView) -> Self {
        Self {
            settings: view.settings(),
            propagate: None,
            etag: view.etag.clone(),
            updates_etag: String::new(),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Subject {
    pub kind: ChangedKind,
    pub url: StoredValue<String>,
    pub base: RwSignal<Basis>,
    pub on_saved: Callback<Report>,
    pub on_close: Callback<()>,
}

impl Subject {
    /// Read again whenever editing goes on from a newer version.
    pub fn forecast(self) -> Signal<Option<Reply<Forecast>>> {
        let forecast = LocalResource::new(move || {
            self.base.track();
            api::get(format!("{}/forecast", self.url.get_value()))
        });
        Memo::new(move |_| forecast.get()).into()
    }

    /// As it is now.
    pub async fn read_again(self, url: &str) -> Reply<Basis> {
        Ok(match self.kind {
            ChangedKind::NodePool => Basis::from(&api::get::<PoolView>(url).await?),
            _ => Basis::from(&api::get::<SubscriptionView>(url).await?),
        })
    }
}
