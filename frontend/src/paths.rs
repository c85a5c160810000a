//! The console's own addresses.

use shared::api::OperatorSummary;

pub fn operators(namespace: Option<&str>) -> String {
    namespace
        .map_or_else(|| "/operators".to_owned(), |namespace| format!("/ns/{}/operators", segment(namespace)))
}

/// An operator's Details tab. It goes by its Subscription, whose name outlasts upgrades.
pub fn operator(operator: &OperatorSummary) -> String {
    let namespace = segment(&operator.namespace);
    match (&operator.subscription, &operator.csv) {
        (Some(name), _) => format!("/ns/{namespace}/operators/{}", segment(name)),
        (None, csv) => {
            format!("/ns/{namespace}/clusterserviceversions/{}", segment(csv.as_deref().unwrap_or_default()))
        }
    }
}

pub fn subscription(namespace: &str, name: &str) -> String {
    format!("{}/{}/subscription", operators(Some(namespace)), segment(name))
}

pub fn segment(text: &str) -> String {
    js_sys::encode_uri_component(text).into()
}
