use std::sync::Arc;

use axum::{
    Extension, Json,
    extract::State,
    http::{HeaderMap, header},
    response::{IntoResponse, Response},
};
use serde_json::Value;
use shared::{
    api::{
        Approved, Catalog, Channels, CsvView, EnvSources, InstallSite, Namespaces, NodeGroups, NodeTraits,
        PackageId, PackageView, Session, SignInOffer,
    },
    config::Config,
    forecast::Forecast,
    views::home_namespace,
    yaml::{self, Pasted, Reading, Written},
};

use super::{
    App,
    extract::{Body, InNamespace, Named, Parameters, Scope},
    problem::ApiError,
};
use crate::{cluster::Image, usecases::Berth};

type Reply<T> = Result<Json<T>, ApiError>;

pub async fn openapi(Extension(document): Extension<Arc<Value>>) -> Json<Arc<Value>> {
    Json(document)
}

pub async fn sign_in_offer(State(app): State<App>, headers: HeaderMap) -> Json<SignInOffer> {
    let by_token = app.access.uses_sign_in(&headers);
    Json(SignInOffer { by_token, by_provider: by_token && app.access.has_provider() })
}

pub async fn session(State(app): State<App>, headers: HeaderMap, berth: Berth) -> Json<Session> {
    let cluster = &berth.cluster;
    let name = async {
        match &app.cluster_name {
            Some(given) => Some(given.clone()),
            None => berth.cluster_name(app.own.cluster.context.as_deref()).await,
        }
    };
    let (user, no_controller, cluster_name) = tokio::join!(cluster.user(), app.controller.absence(), name);
    let user = user.ok().flatten();
    Json(Session {
        cluster: cluster.address.clone(),
        cluster_name,
        default_namespace: home_namespace(user.as_deref(), cluster.default_namespace()).to_owned(),
        user,
        banner: app.banner.clone(),
        can_sign_out: app.access.uses_sign_in(&headers),
        no_controller,
        version: crate::version::VERSION.to_owned(),
    })
}

pub async fn namespaces(berth: Berth) -> Reply<Namespaces> {
    Ok(Json(berth.namespaces().await?))
}

pub async fn usable_namespaces(State(app): State<App>, berth: Berth) -> Reply<Namespaces> {
    Ok(Json(berth.usable_namespaces(&app.own).await?))
}

pub async fn node_traits(berth: Berth) -> Reply<NodeTraits> {
    Ok(Json(berth.node_traits().await?))
}

pub async fn node_groups(berth: Berth) -> Reply<NodeGroups> {
    Ok(Json(berth.node_groups().await?))
}

pub async fn approval(berth: Berth, plan: Named) -> Reply<Approved> {
    Ok(Json(Approved { approved: berth.is_approved(&plan.namespace, &plan.name).await? }))
}

pub async fn subscription_forecast(berth: Berth, object: Named) -> Reply<Forecast> {
    Ok(Json(berth.subscription_forecast(&object.namespace, &object.name).await?))
}

pub async fn pool_forecast(berth: Berth, object: Named) -> Reply<Forecast> {
    Ok(Json(berth.pool_forecast(&object.namespace, &object.name).await?))
}

pub async fn channels(berth: Berth, object: Named) -> Reply<Channels> {
    Ok(Json(berth.channels(&object.namespace, &object.name).await?))
}

pub async fn csv(berth: Berth, object: Named) -> Reply<CsvView> {
    Ok(Json(berth.csv(&object.namespace, &object.name).await?))
}

pub async fn env_sources(berth: Berth, InNamespace(namespace): InNamespace) -> Reply<EnvSources> {
    Ok(Json(berth.env_sources(&namespace).await?))
}

pub async fn catalog(berth: Berth, Scope(namespace): Scope) -> Reply<Catalog> {
    Ok(Json(berth.catalog(namespace.as_deref()).await?))
}

pub async fn package(
    berth: Berth,
    Scope(namespace): Scope,
    Parameters(id): Parameters<PackageId>,
) -> Reply<PackageView> {
    Ok(Json(berth.package(namespace.as_deref(), &id).await?))
}

pub async fn install_site(berth: Berth, InNamespace(namespace): InNamespace) -> Reply<InstallSite> {
    Ok(Json(berth.install_site(&namespace).await?))
}

pub async fn from_yaml(Body(pasted): Body<Pasted>) -> Json<Reading> {
    Json(yaml::read(&pasted))
}

pub async fn to_yaml(Body(config): Body<Config>) -> Json<Written> {
    Json(Written { text: if config.is_empty() { String::new() } else { yaml::write(&config) } })
}

pub async fn icon(berth: Berth, object: Named) -> Result<Image, ApiError> {
    Ok(berth.icon(&object.namespace, &object.name).await?)
}

pub async fn package_icon(berth: Berth, object: Named) -> Result<Image, ApiError> {
    Ok(berth.package_icon(&object.namespace, &object.name).await?)
}

impl IntoResponse for Image {
    fn into_response(self) -> Response {
        // An SVG from a stranger is a document, and must run nothing if it is opened by itself.
        let headers = [
            (header::CONTENT_SECURITY_POLICY, "default-src 'none'; style-src 'unsafe-inline'; sandbox"),
            (header::CACHE_CONTROL, "private, max-age=3600"),
            (header::VARY, "cookie, authorization, x-forwarded-access-token"),
        ];
        (headers, [(header::CONTENT_TYPE, self.media_type)], self.bytes).into_response()
    }
}
