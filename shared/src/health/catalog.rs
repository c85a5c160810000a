//! Whether a catalog answers. A Subscription's `catalogHealth` can call one healthy that doesn't.

use super::{Cause, FindingKind, Grace, Survey, pod_fault};
use crate::objects::{CatalogSource, Object, Pod, Subscription};

pub fn catalog_fault(catalog: &CatalogSource, survey: &Survey) -> Option<Cause> {
    let (name, clock) = (catalog.name(), survey.clock);
    let serves_it = |pod: &&Pod| {
        pod.namespace() == catalog.namespace() && pod.catalog.as_deref() == Some(name) && pod.is_live()
    };
    let pods: Vec<&Pod> = survey.catalog_pods.iter().map(AsRef::as_ref).filter(serves_it).collect();
    let of_pod = pods
        .iter()
        .find_map(|pod| pod_fault(pod, name, clock))
        .filter(|_| !pods.iter().any(|pod| pod.is_running()));
    // OLM can't connect while the pod starts, nor for a moment afterwards.
    let is_starting =
        pods.iter().any(|pod| !pod.ready || clock.is_within(Grace::Creation, pod.ready_changed))
            || clock.is_within(Grace::Creation, catalog.creation_time());
    let message = match (of_pod, catalog.connection.as_str()) {
        (Some(cause), _) => cause.message,
        (None, "READY" | "IDLE") => return None,
        _ if is_starting => return None,
        (None, "") if catalog.error.is_empty() && !clock.is_past(Grace::Install, catalog.creation_time()) => {
            return None;
        }
        (None, "") => format!("OLM has not connected to it. {}", catalog.error),
        (None, state) => format!("OLM's connection to it is in the state {state}. {}", catalog.error),
    };
    Some(Cause::new(
        FindingKind::CatalogDown,
        name,
        format!("The catalog {name} is down. {}", message.trim_end()),
    ))
}

/// Of the catalog that a Subscription takes its updates from.
pub(super) fn of_subscription(subscription: &Subscription, survey: &Survey) -> Option<Cause> {
    let (name, namespace) = (subscription.spec.source.as_str(), subscription.spec.source_namespace.as_str());
    if let Some(catalog) = survey.catalogs.iter().find(|it| (it.name(), it.namespace()) == (name, namespace))
    {
        return catalog_fault(catalog, survey);
    }
    // OLM lists every catalog that a Subscription can see, so one that isn't there is gone.
    let all = &subscription.status.catalog_health;
    let message = match all
        .iter()
        .find(|it| it.catalog_source_ref.name == name && it.catalog_source_ref.namespace == namespace)
    {
        Some(own) if !own.healthy => format!("OLM reports the catalog {name} as unhealthy."),
        None if !all.is_empty() => format!("There is no catalog {name} in {namespace}."),
        _ => return None,
    };
    Some(Cause::new(FindingKind::CatalogDown, name, message))
}
