//! An object's recent Events.

use std::{cmp::Reverse, sync::Arc};

use k8s_openapi::api::core::v1::Event;

use crate::api::RecentEvent;

const SHOWN: usize = 20;

pub fn recent_events(events: &[Arc<Event>]) -> Vec<RecentEvent> {
    let time = |event: &Event| {
        let of_series =
            event.series.as_ref().and_then(|it| it.last_observed_time.as_ref()).or(event.event_time.as_ref());
        of_series.map(|it| it.0).max(event.last_timestamp.as_ref().map(|it| it.0))
    };
    // Times are whole seconds, and versions tell the order within one.
    let version =
        |event: &Event| event.metadata.resource_version.as_ref().and_then(|it| it.parse::<u64>().ok());
    let mut events: Vec<&Event> = events.iter().map(Arc::as_ref).collect();
    events.sort_by_key(|event| Reverse((time(event), version(event))));
    let view = |event: &Event| RecentEvent {
        at: time(event).map(|it| it.to_string()),
        is_warning: event.type_.as_deref() == Some("Warning"),
        reason: event.reason.clone().unwrap_or_default(),
        message: event.message.clone().unwrap_or_default(),
        source: event
            .source
            .as_ref()
            .and_then(|it| it.component.clone())
            .or(event.reporting_component.clone())
            .unwrap_or_default(),
    };
    events.into_iter().take(SHOWN).map(view).collect()
}
