//! The chart's ClusterRoles, each doing its work with no other right.

use anyhow::Result;
use reqwest::Method;
use sandbox::{OlmOptions, Sandbox, User, components, from_yaml, hosted, items, sample, text};
use serde_json::{Value, json};
use shared::api::ComponentKind;

use crate::support::*;

#[test]
fn the_roles_name_every_kind_of_component() -> Result<()> {
    let rules: Value = from_yaml(include_str!("../deploy/berth/roles.yaml"))?;
    for ComponentKind { row } in ComponentKind::versions() {
        let group = row.api_version.split_once('/').unwrap_or_default().0;
        let names_it = |rule: &Value| {
            rule["apiGroups"] == json!([group]) && items(&rule["resources"]).contains(&json!(row.plural))
        };
        assert!(items(&rules["placed"]).iter().any(names_it), "{}", row.name);
    }
    Ok(())
}

#[tokio::test]
async fn a_viewer_an_editor_and_an_admin_each_do_their_own_work_and_no_more() -> Result<()> {
    let mut sandbox = Sandbox::live(OlmOptions::default()).await?;
    sandbox.add_hypershift().await?;
    sandbox.add_console().await?;
    let own = install_chart(&sandbox, "--set replicas=0").await?;
    sample::strand(&sandbox.objects, &[sample::SHOP]).await?;
    sandbox.add_components().await?;
    components::sample(&sandbox.objects).await?;
    hosted::sample(&sandbox.objects).await?;
    let bindings = "oc delete clusterrolebinding viewer; oc delete rolebinding editor -n shop
        oc create clusterrolebinding viewer --clusterrole=berth-berth-viewer --user=viewer
        oc create rolebinding editor -n shop --clusterrole=berth-berth-editor --user=editor
        oc create clusterrolebinding guest --clusterrole=berth-berth-admin --user=guest";
    shell(&sandbox, bindings).await?;
    let berth = Berth::serve(&own, &["--auth", "token", "--no-controller"]).await?;
    let [viewer, editor, admin] = [User::Viewer, User::Editor, User::Guest];
    let call = async |user, method: &str, path: &str, body: &Value| {
        let request = berth
            .anonymous(method.parse::<Method>()?, &format!("/api/v1/{path}"))
            .bearer_auth(sandbox.control_plane.token(user)?);
        Reply::to(if body.is_null() { request } else { request.json(body) }).await
    };

    let pool = sandbox.objects.list(sandbox::kinds::NODE_POOL, "").await?.remove(0)["metadata"].take();
    let pool = format!("namespaces/{}/nodepools/{}", text(&pool["namespace"]), text(&pool["name"]));
    let orders = "namespaces/shop/subscriptions/orders";
    for path in [
        "overview",
        "operators",
        "catalog",
        "policies",
        "components",
        "components/monitoring/cluster",
        "isolation",
        &pool,
        orders,
    ] {
        let reply = call(viewer, "GET", path, &Value::Null).await?;
        let shown = reply.body.to_string();
        assert!(
            reply.status == 200 && !shown.contains("may not") && !shown.contains("\"mayEdit\":true"),
            "{path}: {shown}"
        );
    }
    assert_eq!(call(editor, "GET", "operators", &Value::Null).await?.status, 403);
    assert_eq!(
        call(editor, "GET", "usable-namespaces", &Value::Null).await?.body,
        json!({"names": ["shop"]})
    );

    let tolerations = json!({"tolerations": [infra_toleration()]});
    let confirmed = json!({"tolerations": [infra_toleration()], "confirmRollout": true});
    let package = |name, catalog| json!({"name": name, "catalog": catalog, "catalogNamespace": "openshift-marketplace"});
    let shipping = json!({"package": package("shipping", "community-operators"), "mode": "OwnNamespace"});
    let odf = json!({"package": package("odf-operator", "redhat-operators"), "monitoring": true, "consolePlugins": ["odf-console"]});
    for (user, method, path, body) in [
        (editor, "PATCH", format!("{orders}/config"), passed_on(tolerations.clone())),
        (editor, "POST", "namespaces/shop/subscriptions".to_owned(), shipping),
        (editor, "DELETE", "namespaces/shop/subscriptions/invoicing".to_owned(), Value::Null),
        (admin, "POST", "namespaces/openshift-storage/subscriptions".to_owned(), odf),
        (admin, "PATCH", format!("{pool}/placement"), confirmed.clone()),
        (admin, "PATCH", "components/ingresscontroller/default/placement".to_owned(), confirmed.clone()),
        (admin, "PATCH", "components/monitoring/cluster/placement".to_owned(), confirmed.clone()),
        (
            admin,
            "PATCH",
            "components/namespace/openshift-marketplace/placement".to_owned(),
            confirmed.clone(),
        ),
        (admin, "DELETE", "namespaces/openshift-marketplace/stuck-unpack-jobs".to_owned(), Value::Null),
        (admin, "POST", "policies".to_owned(), policy("infra", json!({"config": tolerations}))),
        (admin, "DELETE", "policies/infra".to_owned(), Value::Null),
    ] {
        // A retry that finds no stuck Job has nothing to be refused.
        for lesser in [viewer, editor].into_iter().filter(|it| *it != user && !path.ends_with("jobs")) {
            assert_eq!(call(lesser, method, &path, &body).await?.status, 403, "{lesser:?}: {method} {path}");
        }
        let reply = call(user, method, &path, &body).await?;
        let shown = reply.body.to_string().replace("your vendor may not support", "");
        assert!(
            reply.status < 300 && !shown.contains("may not") && !shown.contains("\"failed\""),
            "{method} {path}: {shown}"
        );
    }
    let questions = ["viewer", "editor", "guest"]
        .map(|user| format!("oc auth can-i get secrets -n shop --as {user} || true\n"));
    assert_eq!(shell(&sandbox, &questions.concat()).await?, "no\nno\nno\n");
    Ok(())
}
