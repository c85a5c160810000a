//! The API's routes. The OpenAPI document is made from this list, and from the handlers' types.

use aide::axum::{
    ApiRouter,
    routing::{delete_with, get_with, patch_with, post_with, put_with},
};
use axum::{Json, extract::FromRef};
use shared::api::{
    ComponentView, Components, ConfigEdit, Edit, InheritanceEdit, Installation, Isolation, Nodes, Operators,
    Overview, PlacementEdit, PolicyList, PolicyView, PoolView, Pools, Renewed, Report, SignedIn,
    SubscriptionView, UpdatesEdit, WhatIf,
};

use super::{
    App, access, components, policies,
    probes::{self, Probes},
    reads, views, writes,
};

const COMPONENT: &str = "/api/v1/components/{kind}/{name}";
const POLICY: &str = "/api/v1/policies/{name}";

/// A route with its summary.
macro_rules! route {
    ($method:ident, $handler:expr, $summary:literal) => {
        $method($handler, |operation| operation.summary($summary))
    };
}

/// Those that need a caller.
pub fn guarded() -> ApiRouter<App> {
    let within = |rest: &str| format!("/api/v1/namespaces/{{namespace}}/{rest}");
    let subscription = |rest: &str| within(&format!("subscriptions/{{name}}{rest}"));
    let mut router = ApiRouter::new();
    for scope in ["/api/v1/".to_owned(), within("")] {
        router = router
            .merge(views::routes::<Overview>(
                &format!("{scope}overview"),
                "Findings, and what runs on which nodes",
            ))
            .merge(views::routes::<Operators>(
                &format!("{scope}operators"),
                "The installed operators, in tree order",
            ))
            .merge(views::routes::<Pools>(&format!("{scope}nodepools"), "NodePools, by hosted cluster"))
            .api_route(&format!("{scope}catalog"), route!(get_with, reads::catalog, "The catalog's tiles"))
            .api_route(&format!("{scope}catalog/package"), route!(get_with, reads::package, "One package"));
    }
    let install = post_with(writes::install, |it| {
        it.summary("Install an operator").response::<200, Json<Report>>().response::<201, Json<Report>>()
    });
    let create_policy = post_with(policies::create, |it| {
        it.summary("Create a policy, and apply it")
            .response::<200, Json<Report>>()
            .response::<201, Json<Report>>()
    });
    router
        .merge(views::routes::<PolicyList>("/api/v1/policies", "The policies, with their counts"))
        .merge(views::routes::<PolicyView>(POLICY, "A policy, and every operator that it matches"))
        .api_route("/api/v1/policies", create_policy)
        .api_route(POLICY, route!(put_with, policies::replace, "Replace a policy's spec, and apply it"))
        .api_route(
            POLICY,
            route!(patch_with, policies::merge, "Change a policy by a merge patch, and apply it"),
        )
        .api_route(POLICY, route!(delete_with, policies::delete, "Delete a policy"))
        .api_route(
            "/api/v1/policy-crd",
            route!(post_with, policies::install_crd, "Install the CRD for policies"),
        )
        .merge(views::routes::<SubscriptionView>(
            &subscription(""),
            "A Subscription's own and inherited config, and its tree",
        ))
        .merge(views::routes::<Installation>(&subscription("/installation"), "How an install is going"))
        .merge(views::routes::<PoolView>(&within("nodepools/{name}"), "A NodePool's placement and VMs"))
        .merge(views::routes::<Isolation>(
            "/api/v1/isolation",
            "The nodes that hosted clusters share, or could",
        ))
        .merge(views::routes::<Nodes>("/api/v1/nodes", "The groups of nodes, and what runs on each"))
        .merge(views::routes::<WhatIf>("/api/v1/what-if", "What a change to some nodes would do"))
        .api_route("/api/v1/session", route!(get_with, reads::session, "The cluster and the caller"))
        .api_route("/api/v1/namespaces", route!(get_with, reads::namespaces, "The namespaces' names"))
        .api_route(
            "/api/v1/usable-namespaces",
            route!(
                get_with,
                reads::usable_namespaces,
                "The namespaces in which the caller may list Subscriptions"
            ),
        )
        .api_route(
            "/api/v1/node-groups",
            route!(get_with, reads::node_groups, "The nodes, grouped by what matters to scheduling"),
        )
        .api_route(
            "/api/v1/node-traits",
            route!(get_with, reads::node_traits, "The nodes' taints and labels"),
        )
        .api_route("/api/v1/from-yaml", route!(post_with, reads::from_yaml, "Read pasted YAML as config"))
        .api_route("/api/v1/to-yaml", route!(post_with, reads::to_yaml, "Write config as YAML"))
        .api_route(
            &within("env-sources"),
            route!(get_with, reads::env_sources, "The names and keys of ConfigMaps and Secrets"),
        )
        .api_route(
            &within("install-site"),
            route!(get_with, reads::install_site, "What an install needs to know of a namespace"),
        )
        .api_route(
            &within("installplans/{name}/approval"),
            route!(post_with, writes::approve, "Approve an InstallPlan"),
        )
        .api_route(
            &within("installplans/{name}/approval"),
            route!(get_with, reads::approval, "Whether an InstallPlan is approved"),
        )
        .api_route(
            &within("packagemanifests/{name}/icon"),
            route!(get_with, reads::package_icon, "A package's icon"),
        )
        .api_route(
            &within("clusterserviceversions/{name}"),
            route!(get_with, reads::csv, "An operator's details"),
        )
        .api_route(
            &within("clusterserviceversions/{name}"),
            route!(delete_with, writes::delete_csv, "Delete an operator that has no Subscription"),
        )
        .api_route(
            &within("clusterserviceversions/{name}/icon"),
            route!(get_with, reads::icon, "An operator's icon"),
        )
        .api_route(
            &within("nodepools/{name}/forecast"),
            route!(get_with, reads::pool_forecast, "What the console needs to predict a pool's nodes"),
        )
        .api_route(
            &within("nodepools/{name}/placement"),
            route!(patch_with, writes::save::<PlacementEdit, PlacementEdit>, "Place a NodePool's VMs"),
        )
        .api_route(&within("subscriptions"), install)
        .api_route(&subscription(""), route!(delete_with, writes::uninstall, "Uninstall an operator"))
        .api_route(&subscription("/channels"), route!(get_with, reads::channels, "The package's channels"))
        .api_route(
            &subscription("/forecast"),
            route!(
                get_with,
                reads::subscription_forecast,
                "What the console needs to predict an operator's nodes"
            ),
        )
        .api_route(
            &subscription("/config"),
            route!(patch_with, writes::save::<ConfigEdit, Edit>, "Save config, and pass it on"),
        )
        .api_route(
            &subscription("/inheritance"),
            route!(
                patch_with,
                writes::save::<InheritanceEdit, Edit>,
                "Opt out or in, and keep or drop orphaned entries"
            ),
        )
        .api_route(
            &subscription("/updates"),
            route!(patch_with, writes::save::<UpdatesEdit, Edit>, "Change the channel or the approval"),
        )
        .merge(component_routes())
        .with_path_items(|item| item.security_requirement("bearer"))
}

fn component_routes() -> ApiRouter<App> {
    let (of_one, jobs) =
        (|rest: &str| format!("{COMPONENT}/{rest}"), "/api/v1/namespaces/{namespace}/stuck-unpack-jobs");
    views::routes::<Components>("/api/v1/components", "Every component, with its placement and its pods")
        .merge(views::routes::<ComponentView>(
            COMPONENT,
            "A component's parts, with their placement and pods",
        ))
        .api_route(&of_one("placement"), route!(patch_with, components::save, "Place a component"))
        .api_route(
            &of_one("forecast"),
            route!(get_with, components::forecast, "What the console needs to predict a component's nodes"),
        )
        .api_route(
            &of_one("sources"),
            route!(get_with, components::sources, "The placements of its operators and of the policies"),
        )
        .api_route(
            jobs,
            route!(
                get_with,
                components::stuck_jobs,
                "OLM's unpack Jobs that have failed, or that are unschedulable"
            ),
        )
        .api_route(
            jobs,
            route!(delete_with, components::retry_jobs, "Delete those Jobs, so that OLM makes them again"),
        )
}

/// Those that need no caller.
pub fn open() -> ApiRouter<App> {
    let sign_in = post_with(access::sign_in, |it| {
        it.summary("Trade a Kubernetes token for a cookie").response::<200, Json<SignedIn>>()
    })
    .delete_with(access::sign_out, |it| {
        it.summary("End the cookie's sign-in").response::<200, Json<SignedIn>>()
    })
    .get_with(reads::sign_in_offer, |it| it.summary("How callers prove who they are"));
    probes()
        .api_route("/api/openapi.json", route!(get_with, reads::openapi, "This document"))
        .api_route("/api/v1/sign-in", sign_in)
        .api_route(
            "/api/v1/sign-in/renewal",
            post_with(access::renew, |it| {
                it.summary("Renew the token of a login through OIDC").response::<200, Json<Renewed>>()
            }),
        )
}

pub fn probes<S: Clone + Send + Sync + 'static>() -> ApiRouter<S>
where
    Probes: FromRef<S>,
{
    ApiRouter::new()
        .api_route("/healthz", route!(get_with, probes::alive, "Whether Berth runs"))
        .api_route(
            "/readyz",
            route!(get_with, probes::ready, "Whether the cluster answers, and the controller can work"),
        )
        .api_route("/metrics", route!(get_with, probes::metrics, "Prometheus metrics"))
}
