//! An object that Berth can't read harms only itself, whatever its kind.

use anyhow::Result;
use reqwest::Method;
use sandbox::{
    Kind, Sandbox, hosted, items,
    kinds::{CSV, NODE_POOL},
    text,
};
use serde_json::{Value, json};

use crate::support::*;

/// Gives an object a date that Kubernetes stores, and that is beyond the last that Berth can hold.
async fn spoil(sandbox: &Sandbox, object: &Value) -> Result<()> {
    let fields = json!({"f:metadata": {"f:annotations": {"f:odd": {}}}});
    let entry = json!({"manager": "odd", "operation": "Update", "apiVersion": object["apiVersion"], "time": "9999-12-31T23:59:59Z", "fieldsType": "FieldsV1", "fieldsV1": fields});
    // Berth skips the managed fields of these two.
    let (patch, subresource) = match text(&object["kind"]) {
        "Node" => (
            json!({"spec": {"taints": [{"key": "odd", "effect": "NoExecute", "timeAdded": entry["time"]}]}}),
            "",
        ),
        "Pod" => (json!({"status": {"startTime": entry["time"]}}), "--subresource status"),
        _ => (json!({"metadata": {"managedFields": [entry]}}), ""),
    };
    shell(sandbox, &format!("echo '{object}' | oc patch -f - {subresource} --type merge -p '{patch}'"))
        .await
        .map(drop)
}

async fn unreadable(berth: &Berth) -> Result<Vec<String>> {
    let overview = berth.get("/api/v1/overview").await?;
    anyhow::ensure!(overview.status == 200, "{}", overview.body);
    let findings = items(&overview.body["findings"]).iter().filter(|it| it["kind"] == "unreadable");
    let mut kinds: Vec<String> =
        findings.map(|it| it["about"]["otherKind"].as_str().unwrap_or("Deployment").to_owned()).collect();
    kinds.sort();
    Ok(kinds)
}

#[tokio::test]
async fn one_of_each_kind_is_named_and_all_else_works() -> Result<()> {
    let sandbox = Sandbox::inert().await?;
    sandbox.install_hypershift_crds(false).await?;
    sandbox.install_openshift_crds().await?;
    let (objects, space) = (&sandbox.objects, Space::with(&sandbox.objects, "one", "a>b").await?);
    hosted::create(objects, "good", &json!({})).await?;
    let watching = Berth::with_controller(&sandbox).await?;
    watching.line_after("the controller is watching").await?;

    let olm = "operators.coreos.com/v1alpha1";
    let labels = json!({"olm.owner": "odd", "pod-template-hash": "1", shared::objects::POOL_LABEL: "odd", shared::objects::CONTROL_PLANE_LABEL: "odd"});
    let pod = json!({"containers": [{"name": "m", "image": "m"}]});
    let deployment = json!({"selector": {"matchLabels": {"a": "b"}}, "template": {"metadata": {"labels": {"a": "b"}}, "spec": pod}});
    shell(&sandbox, "oc create serviceaccount default -n one || true").await?;
    let kinds = [
        (olm, "CatalogSource", json!({"spec": {"sourceType": "grpc"}})),
        (olm, "ClusterServiceVersion", json!({"spec": space.csv("odd", &[])["spec"]})),
        ("apps/v1", "Deployment", json!({"spec": deployment})),
        (
            "v1",
            "Event",
            json!({"reason": "RivalManager", "involvedObject": {"kind": "Subscription", "namespace": "one", "name": "a"}}),
        ),
        ("hypershift.openshift.io/v1beta1", "HostedCluster", json!({})),
        (
            olm,
            "InstallPlan",
            json!({"spec": {"approval": "Manual", "approved": false, "clusterServiceVersionNames": []}}),
        ),
        ("v1", "Namespace", json!({})),
        ("v1", "Node", json!({})),
        (NODE_POOL.api_version, "NodePool", json!({})),
        ("operators.coreos.com/v1", "OperatorGroup", json!({})),
        ("v1", "Pod", json!({"spec": pod})),
        ("config.openshift.io/v1", "Scheduler", json!({})),
        (
            olm,
            "Subscription",
            json!({"spec": {"name": "odd", "source": "catalog", "sourceNamespace": "olm"}}),
        ),
    ];
    // These are read only by name, or judge nothing on the Overview.
    let unnamed = [("v1", "ConfigMap"), ("v1", "Secret"), ("kubevirt.io/v1", "VirtualMachine")]
        .map(|(version, kind)| (version, kind, json!({})));
    for (api_version, kind, rest) in kinds.iter().chain(&unnamed) {
        let mut object = space.object(Kind::new(api_version, kind), "odd");
        object["metadata"]["labels"] = labels.clone();
        shell(&sandbox, &format!("echo '{}' | oc create -f -", shared::json::patched(object.clone(), rest)))
            .await?;
        spoil(&sandbox, &object).await?;
    }

    let mut offered = selector("watched");
    offered["envFrom"] = json!([{"secretRef": {"name": "odd"}}, {"configMapRef": {"name": "odd"}}]);
    space.offer("a", offered).await?;
    space.config_becomes("b", selector("watched")).await?;
    drop(watching);
    let berth = Berth::with_controller(&sandbox).await?;
    space.offer("a", selector("listed")).await?;
    space.config_becomes("b", selector("listed")).await?;

    assert_eq!(unreadable(&berth).await?, kinds.map(|(_, kind, _)| kind));
    assert!(!berth.get("/api/v1/overview").await?.body.to_string().contains("missingReference"));
    for path in [
        "operators",
        "nodepools",
        "isolation",
        "namespaces",
        "node-groups",
        "namespaces/one/overview",
        "namespaces/one/subscriptions/a",
    ] {
        assert_eq!(berth.get(&format!("/api/v1/{path}")).await?.status, 200, "{path}");
    }
    let isolation = berth.get("/api/v1/isolation").await?.body;
    assert_eq!(
        isolation["verdict"]["text"], "No shared node was found in what could be checked.",
        "{isolation}"
    );
    assert_eq!(
        berth.patch(&space.url("a", "/config"), &selector("saved")).await?.outcomes(),
        ["a updated", "b updated"]
    );
    let saved = berth.patch(&pool_url("good", "/placement"), &tenant_placement("a")).await?;
    assert_eq!(saved.outcomes(), ["good-workers updated"]);
    assert_eq!(
        items(&saved.body["warnings"]).last(),
        Some(&json!("Berth can't read the Node odd, and so can't tell whether pods would land there."))
    );
    assert_eq!(berth.get("/api/v1/node-groups").await?.body, json!({"groups": [], "unreadable": ["odd"]}));
    assert!(
        text(&berth.get(&space.url("odd", "")).await?.body["detail"])
            .starts_with("Berth can't read the Subscription odd")
    );

    let vm = Space::with(objects, "clusters-good", "")
        .await?
        .object(Kind::new("kubevirt.io/v1", "VirtualMachine"), "odd");
    objects.ensure(&shared::json::patched(vm.clone(), &json!({"metadata": {"labels": labels}}))).await?;
    spoil(&sandbox, &vm).await?;
    assert!(
        berth.get(&pool_url("good", "")).await?.body["notices"]
            .to_string()
            .contains("can't read the VirtualMachine odd")
    );

    spoil(&sandbox, &hosted::cluster("good", &json!({}))).await?;
    let without_its_cluster = berth.patch(&pool_url("good", "/placement"), &tenant_placement("b")).await?;
    assert_eq!(without_its_cluster.problem(), (409, "An object can't be read"));
    Ok(())
}

#[tokio::test]
async fn nothing_is_removed_on_account_of_a_csv_that_is_nested_too_deep() -> Result<()> {
    let sandbox = Sandbox::without_olm().await?;
    sandbox.install_lax_crds().await?;
    let space = Space::with(&sandbox.objects, "one", "a>b b>c probe>probed").await?;
    let berth = Berth::with_controller(&sandbox).await?;
    space.offer("a", selector("x")).await?;
    space.config_becomes("c", selector("x")).await?;

    let patch_csv = async |value: String| {
        let patch = format!(r#"{{"spec": {{"customresourcedefinitions": {value}}}}}"#);
        shell(
            &sandbox,
            &format!("echo '{}' | oc patch -f - --type merge -p '{patch}'", space.object(CSV, "b.v1")),
        )
        .await
    };
    patch_csv("[".repeat(130) + &"]".repeat(130)).await?;
    assert!(space.event("c", "PropagationHeld").await?.contains("stays for now"));
    assert_eq!(
        (unreadable(&berth).await?, space.config("c").await?),
        (vec![CSV.name.to_owned()], selector("x"))
    );
    assert_eq!(berth.get(&space.url("b", "")).await?.body["operator"]["verdict"]["state"], "unknown");
    assert_eq!(
        Reply::to(berth.request(Method::DELETE, &space.url("b", ""))).await?.problem(),
        (409, "An object can't be read")
    );

    patch_csv("null".to_owned()).await?;
    space.offer("a", selector("y")).await?;
    space.config_becomes("c", selector("y")).await?;
    assert_eq!(unreadable(&berth).await?, [""; 0]);
    Ok(())
}
