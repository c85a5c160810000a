//! OLM's package server: an aggregated API that can be listed, and neither watched nor paged.

use std::{collections::HashMap, net::TcpListener, sync::Arc};

use anyhow::Result;
use axum::{
    Json, Router,
    extract::{Path, Query, State},
    http::{StatusCode, header},
    response::IntoResponse,
    routing::get,
};
use axum_server::tls_rustls::RustlsConfig;
use serde_json::{Value, json};
use tokio::task::JoinSet;

use crate::{
    Objects,
    catalog::{self, Catalog, Package},
    eventually,
    kinds::PACKAGE,
    pki::Pki,
};

pub(super) async fn start(
    tasks: &mut JoinSet<()>,
    objects: &Objects,
    pki: &Pki,
    catalog: Arc<Catalog>,
) -> Result<()> {
    let root = format!("/apis/{}", PACKAGE.api_version);
    let resource = json!({"name": "packagemanifests", "singularName": "packagemanifest", "namespaced": true, "kind": PACKAGE.name, "verbs": ["list"]});
    let discovery = json!({"apiVersion": "v1", "kind": "APIResourceList", "groupVersion": PACKAGE.api_version, "resources": [resource]});
    let router = Router::new()
        .route(&root, get(Json(discovery)))
        .route(&format!("{root}/packagemanifests"), get(list))
        .route(&format!("{root}/namespaces/{{namespace}}/packagemanifests"), get(list))
        .route(&format!("{root}/namespaces/{{namespace}}/packagemanifests/{{name}}/icon"), get(icon))
        .with_state(catalog);

    let listener = TcpListener::bind("127.0.0.1:0")?;
    listener.set_nonblocking(true)?;
    let port = listener.local_addr()?.port();
    let tls =
        RustlsConfig::from_pem(pki.certificate.clone().into_bytes(), pki.key.clone().into_bytes()).await?;
    let server = axum_server::from_tcp_rustls(listener, tls)?.serve(router.into_make_service());
    tasks.spawn(async move {
        if let Err(error) = server.await {
            tracing::error!(%error, "the package server stopped");
        }
    });

    let service = json!({"name": "packageserver", "namespace": catalog::NAMESPACE});
    let spec = json!({"type": "ExternalName", "externalName": "127.0.0.1"});
    objects
        .ensure(&json!({"apiVersion": "v1", "kind": "Service", "metadata": service, "spec": spec}))
        .await?;
    let registration = json!({
        "apiVersion": "apiregistration.k8s.io/v1",
        "kind": "APIService",
        "metadata": {"name": "v1.packages.operators.coreos.com"},
        "spec": {
            "group": "packages.operators.coreos.com",
            "version": "v1",
            "service": {"name": service["name"], "namespace": service["namespace"], "port": port},
            "insecureSkipTLSVerify": true,
            "groupPriorityMinimum": 2000,
            "versionPriority": 15,
        },
    });
    objects.ensure(&registration).await?;
    eventually("the package server", || objects.list(PACKAGE, "")).await.map(drop)
}

async fn icon(
    State(catalog): State<Arc<Catalog>>,
    Path((_, name)): Path<(String, String)>,
) -> Result<impl IntoResponse, StatusCode> {
    Ok((
        [(header::CONTENT_TYPE, "image/svg+xml")],
        catalog.package(&name).ok_or(StatusCode::NOT_FOUND)?.icon(),
    ))
}

async fn list(
    namespace: Option<Path<String>>,
    State(catalog): State<Arc<Catalog>>,
    Query(query): Query<HashMap<String, String>>,
) -> Result<Json<Value>, StatusCode> {
    if query.get("watch").is_some_and(|watch| watch != "false") {
        return Err(StatusCode::METHOD_NOT_ALLOWED);
    }
    let terms = |selector| {
        query
            .get(selector)
            .into_iter()
            .flat_map(|terms| terms.split(','))
            .filter_map(|term| term.split_once('='))
    };
    // Each object claims to be in the namespace that was asked for, whatever its catalog's is.
    let namespace = namespace.as_ref().map_or(catalog::NAMESPACE, |Path(name)| name);
    let all = catalog
        .0
        .iter()
        .flat_map(|package| package.catalogs().map(move |source| manifest(package, source, namespace)));
    let selected = all.filter(|manifest| {
        let metadata = &manifest["metadata"];
        terms("labelSelector").all(|(key, value)| metadata["labels"][key] == value)
            && terms("fieldSelector").all(|(_, name)| metadata["name"] == name)
    });
    Ok(Json(
        json!({"apiVersion": PACKAGE.api_version, "kind": "PackageManifestList", "metadata": {}, "items": selected.collect::<Vec<_>>()}),
    ))
}

fn manifest(package: &Package, source: &str, namespace: &str) -> Value {
    let usual = ["OwnNamespace", "SingleNamespace", "AllNamespaces"].map(str::to_owned).into();
    let modes: Value = package
        .modes
        .clone()
        .unwrap_or(usual)
        .iter()
        .map(|mode| json!({"type": mode, "supported": true}))
        .collect();
    let channels = package.bundles().map(|head| {
        let entries = package.bundles().filter(|older| older.rank <= head.rank).map(|it| json!({"name": it.name(), "version": it.channel.version}));
        let description = json!({
            "displayName": package.title,
            "version": head.channel.version,
            "description": package.description,
            "annotations": package.annotations,
            "installModes": modes,
            "customresourcedefinitions": package.definitions(),
        });
        json!({"name": head.channel.name, "currentCSV": head.name(), "currentCSVDesc": description, "entries": entries.collect::<Vec<_>>()})
    });
    json!({
        "apiVersion": PACKAGE.api_version,
        "kind": PACKAGE.name,
        "metadata": {"name": package.name, "namespace": namespace, "labels": {"catalog": source, "catalog-namespace": catalog::NAMESPACE}},
        "status": {
            "packageName": package.name,
            "catalogSource": source,
            "catalogSourceDisplayName": if source == "redhat-operators" { "Red Hat (stand-in)" } else { "Community (stand-in)" },
            "catalogSourceNamespace": catalog::NAMESPACE,
            "provider": {"name": package.provider()},
            "deprecation": package.deprecation.as_ref().map(|message| json!({"message": message})),
            "defaultChannel": package.head("").map(|bundle| &bundle.channel.name),
            "channels": channels.collect::<Vec<_>>(),
        },
    })
}
