//! The console's own addresses.

use shared::{
    api::{ComponentId, OperatorSummary, PackageId, TypedChange},
    catalog::Filter,
};

pub fn overview(namespace: Option<&str>) -> String {
    namespace.map_or_else(|| "/".to_owned(), |_| scoped(namespace, "overview"))
}

pub fn operators(namespace: Option<&str>) -> String {
    scoped(namespace, "operators")
}

/// An operator's Details tab. It goes by its Subscription, whose name outlasts upgrades.
pub fn operator(operator: &OperatorSummary) -> String {
    let namespace = segment(&operator.namespace);
    match (&operator.subscription, &operator.csv) {
        (Some(name), _) => format!("/ns/{namespace}/operators/{}", segment(name)),
        (None, name) => csv(&operator.namespace, name.as_deref().unwrap_or_default()),
    }
}

pub fn csv(namespace: &str, name: &str) -> String {
    format!("/ns/{}/clusterserviceversions/{}", segment(namespace), segment(name))
}

pub fn subscription(namespace: &str, name: &str) -> String {
    format!("{}/{}/subscription", operators(Some(namespace)), segment(name))
}

pub fn installation(namespace: &str, name: &str) -> String {
    format!("{}/{}/installation", operators(Some(namespace)), segment(name))
}

pub const POLICIES: &str = "/policies";

pub fn policy(name: &str) -> String {
    format!("{POLICIES}/{}", segment(name))
}

pub fn components(namespace: Option<&str>) -> String {
    scoped(namespace, "components")
}

pub fn component(ComponentId { kind, namespace, name }: &ComponentId) -> String {
    format!(
        "{}/{}/{}",
        components(Some(namespace.as_str()).filter(|it| !it.is_empty())),
        kind.name(),
        segment(name)
    )
}

pub const NODES: &str = "/nodes";

/// The query that asks a what-if, on the Nodes page or of the API.
pub fn what_if_query(typed: &TypedChange) -> String {
    typed
        .parameters()
        .into_iter()
        .map(|(name, value)| format!("{name}={}", segment(value)))
        .collect::<Vec<_>>()
        .join("&")
}

pub const ISOLATION: &str = "/isolation";

pub fn pools(namespace: Option<&str>) -> String {
    scoped(namespace, "nodepools")
}

pub fn pool(namespace: &str, name: &str) -> String {
    format!("{}/{}", pools(Some(namespace)), segment(name))
}

pub fn catalog(namespace: Option<&str>) -> String {
    scoped(namespace, "catalog")
}

/// The catalog, filtered, and with a package's panel open if one is given.
pub fn catalog_view(namespace: Option<&str>, filter: &Filter, open: Option<&PackageId>) -> String {
    let filters = filter.parameters().into_iter().map(|(name, value)| format!("{name}={}", segment(value)));
    let query: Vec<String> = filters.chain(open.map(package_query)).collect();
    format!("{}{}{}", catalog(namespace), if query.is_empty() { "" } else { "?" }, query.join("&"))
}

pub fn install(namespace: Option<&str>, id: &PackageId, channel: &str, version: &str) -> String {
    format!(
        "{}/install?{}&channel={}&version={}",
        catalog(namespace),
        package_query(id),
        segment(channel),
        segment(version)
    )
}

pub fn package_query(id: &PackageId) -> String {
    format!(
        "name={}&catalog={}&catalogNamespace={}",
        segment(&id.name),
        segment(&id.catalog),
        segment(&id.catalog_namespace)
    )
}

fn scoped(namespace: Option<&str>, page: &str) -> String {
    namespace.map_or_else(|| format!("/{page}"), |namespace| format!("/ns/{}/{page}", segment(namespace)))
}

pub fn segment(text: &str) -> String {
    js_sys::encode_uri_component(text).into()
}

pub const LOGGED_IN: &str = "/logged-in";

/// The server's page that leads to the identity provider, and from there to `then`.
pub fn login(then: &str) -> String {
    format!("/auth/login?return={}", segment(then))
}
