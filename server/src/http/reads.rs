use axum::{Json, extract::State, http::header, response::IntoResponse};
use shared::api::{
    Catalog, Channels, CsvView, EnvSources, InstallSite, Namespaces, NodeTraits, PackageId, PackageView,
    Session,
};

use shared::fit::{Fleet, Forecast};

use super::{
    App,
    extract::{InNamespace, Named, Parameters, Scope},
    problem::ApiError,
};
use crate::{cluster::Image, usecases::Error};

type Reply<T> = Result<Json<T>, ApiError>;

pub async fn ready(State(app): State<App>) -> Result<&'static str, ApiError> {
    app.berth.cluster.platform().await.map_err(Error::from)?;
    Ok("ok\n")
}

pub async fn session(State(app): State<App>) -> Json<Session> {
    let cluster = &app.berth.cluster;
    Json(Session {
        cluster: cluster.address.clone(),
        user: cluster.user_name().await,
        default_namespace: cluster.default_namespace().to_owned(),
        banner: app.banner.clone(),
    })
}

pub async fn namespaces(State(app): State<App>) -> Reply<Namespaces> {
    Ok(Json(app.berth.namespaces().await?))
}

pub async fn node_traits(State(app): State<App>) -> Reply<NodeTraits> {
    Ok(Json(app.berth.node_traits().await?))
}

pub async fn fleet(State(app): State<App>) -> Reply<Fleet> {
    Ok(Json(app.berth.fleet().await?))
}

pub async fn subscription_forecast(State(app): State<App>, object: Named) -> Reply<Forecast> {
    Ok(Json(app.berth.subscription_forecast(&object.namespace, &object.name).await?))
}

pub async fn pool_forecast(State(app): State<App>, object: Named) -> Reply<Forecast> {
    Ok(Json(app.berth.pool_forecast(&object.namespace, &object.name).await?))
}

pub async fn channels(State(app): State<App>, object: Named) -> Reply<Channels> {
    Ok(Json(app.berth.channels(&object.namespace, &object.name).await?))
}

pub async fn csv(State(app): State<App>, object: Named) -> Reply<CsvView> {
    Ok(Json(app.berth.csv(&object.namespace, &object.name).await?))
}

pub async fn env_sources(State(app): State<App>, InNamespace(namespace): InNamespace) -> Reply<EnvSources> {
    Ok(Json(app.berth.env_sources(&namespace).await?))
}

pub async fn catalog(State(app): State<App>, Scope(namespace): Scope) -> Reply<Catalog> {
    Ok(Json(app.berth.catalog(namespace.as_deref()).await?))
}

pub async fn package(
    State(app): State<App>,
    Scope(namespace): Scope,
    Parameters(id): Parameters<PackageId>,
) -> Reply<PackageView> {
    Ok(Json(app.berth.package(namespace.as_deref(), &id).await?))
}

pub async fn install_site(State(app): State<App>, InNamespace(namespace): InNamespace) -> Reply<InstallSite> {
    Ok(Json(app.berth.install_site(&namespace).await?))
}

pub async fn icon(State(app): State<App>, object: Named) -> Result<impl IntoResponse, ApiError> {
    Ok(picture(app.berth.icon(&object.namespace, &object.name).await?))
}

pub async fn package_icon(State(app): State<App>, object: Named) -> Result<impl IntoResponse, ApiError> {
    Ok(picture(app.berth.package_icon(&object.namespace, &object.name).await?))
}

fn picture(image: Image) -> impl IntoResponse {
    // An SVG from a stranger is a document, and must run nothing if it is opened by itself.
    let headers = [
        (header::CONTENT_SECURITY_POLICY, "default-src 'none'; style-src 'unsafe-inline'; sandbox"),
        (header::CACHE_CONTROL, "private, max-age=3600"),
    ];
    (headers, [(header::CONTENT_TYPE, image.media_type)], image.bytes)
}
