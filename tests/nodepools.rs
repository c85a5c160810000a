//! The NodePool routes.

use anyhow::{Result, ensure};
use sandbox::{
    Kind, Sandbox, User, eventually,
    hosted::{self, NAMESPACE, append, patched},
    items,
    kinds::{NODE_POOL, VM},
    text,
};
use serde_json::{Value, json};
use shared::nodepool::JSON_PATCH;

use crate::support::*;

fn operations(pool: &Value) -> Value {
    serde_json::from_str(text(&pool["metadata"]["annotations"][JSON_PATCH])).unwrap_or_default()
}

#[tokio::test]
async fn placement_is_saved_in_one_patch_that_hypershifts_crds_accept() -> Result<()> {
    let sandbox = Sandbox::without_olm().await?;
    let (objects, berth) = (&sandbox.objects, Berth::api(&sandbox, User::Admin).await?);
    assert_eq!(berth.get("/api/v1/nodepools").await?.problem(), (404, "HyperShift is not installed"));
    sandbox.install_hypershift_crds(true).await?;
    let cpu = json!({"op": "replace", "path": "/spec/template/spec/domain/cpu/cores", "value": 4});
    let mut changes = patched(json!([cpu]));
    changes["spec"]["taints"] = json!([{"key": "guest", "value": "1", "effect": "NoSchedule"}]);
    let first = hosted::create(objects, "a", &changes).await?;
    let (url, stored) = (pool_url("a", "/placement"), || objects.get(NODE_POOL, NAMESPACE, "a-workers"));
    let etag = berth.get(&pool_url("a", "")).await?.header("etag").to_owned();

    let mut body = json!({"tolerations": [toleration("t")], "nodeSelector": {"zone": "a"}});
    let preview = berth.patch(&format!("{url}?dryRun=true"), &body).await?;
    assert_eq!(
        (preview.outcomes(), &preview.body["rollout"]["replaced"]),
        (vec!["a-workers updated".to_owned()], &json!(2))
    );
    assert_eq!(berth.patch(&url, &body).await?.problem(), (409, "Rollout not confirmed"));
    for (bad, field) in
        [(json!({"env": []}), "env"), (json!({"tolerations": [{"key": "a b"}]}), "tolerations[0].key")]
    {
        assert_eq!(berth.patch(&url, &bad).await?.body["errors"][0]["field"], field);
    }
    assert_eq!(writes_by_berth(&sandbox)?, [""; 0]);

    objects.patch(&first, &json!({"spec": {"replicas": 3}})).await?;
    body["confirmRollout"] = true.into();
    assert_eq!(
        berth.patch_if(&etag, &url, &body).await?.outcomes(),
        ["a-workers updated"],
        "scaling makes no save stale"
    );
    assert_eq!(berth.patch_if(&etag, &url, &body).await?.problem().0, 412);
    assert_eq!(berth.patch(&url, &body).await?.outcomes(), [""; 0]);
    assert_eq!(writes_by_berth(&sandbox)?, ["nodepools a-workers"]);
    let pool = stored().await?;
    assert_eq!(operations(&pool), json!([cpu, append(toleration("t"))]));
    assert_eq!(
        (&pool["spec"]["platform"]["kubevirt"]["nodeSelector"], &pool["spec"]["taints"]),
        (&body["nodeSelector"], &changes["spec"]["taints"])
    );

    // A later HyperShift, with a field for them.
    let mut crd = objects
        .get(
            Kind::new("apiextensions.k8s.io/v1", "CustomResourceDefinition"),
            "",
            "nodepools.hypershift.openshift.io",
        )
        .await?;
    let machine = "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/platform/properties/kubevirt/properties";
    crd.pointer_mut(machine).unwrap()["tolerations"] =
        json!({"type": "array", "items": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
    objects.replace(&crd).await?;
    eventually("the new schema", || async {
        let probe =
            hosted::pool("a", "probe", &json!({"spec": {"platform": {"kubevirt": {"tolerations": [{}]}}}}));
        let kept = objects.ensure(&probe).await?["spec"]["platform"]["kubevirt"]["tolerations"].is_array();
        objects.delete(NODE_POOL, NAMESPACE, "probe").await?;
        ensure!(kept);
        Ok(())
    })
    .await?;
    body["tolerations"] = json!([toleration("t"), toleration("u")]);
    berth.patch(&url, &body).await?.outcomes();
    let pool = stored().await?;
    assert_eq!(
        (operations(&pool), &pool["spec"]["platform"]["kubevirt"]["tolerations"]),
        (json!([cpu]), &body["tolerations"])
    );

    objects.patch(&first, &json!({"metadata": {"annotations": {JSON_PATCH: "[{,]"}}})).await?;
    assert_eq!(berth.patch(&url, &tenant_placement("a")).await?.problem().0, 422);
    assert!(text(&berth.get(&pool_url("a", "")).await?.body["locked"]).contains("is not a JSON list"));
    assert_eq!(stored().await?["metadata"]["annotations"][JSON_PATCH], "[{,]");
    Ok(())
}

#[tokio::test]
async fn two_isolated_clusters_that_tolerate_the_same_nodes_never_share_one() -> Result<()> {
    let sandbox = with_hypershift().await?;
    let (objects, berth) = (&sandbox.objects, Berth::api(&sandbox, User::Admin).await?);
    let overlaps = async || {
        let view = berth.get("/api/v1/isolation").await?.body;
        anyhow::Ok(
            items(&view["overlaps"]).iter().map(|it| json!([it["now"], it["nodes"]])).collect::<Value>(),
        )
    };
    let scale = async |cluster: &str, replicas: u32| {
        objects
            .patch(
                &hosted::pool(cluster, &format!("{cluster}-workers"), &json!({})),
                &json!({"spec": {"replicas": replicas}}),
            )
            .await
    };
    let mut body = tenant_placement("a");
    for cluster in ["one", "two"] {
        hosted::create(objects, cluster, &json!({"spec": {"replicas": 0}})).await?;
        berth.patch(&pool_url(cluster, "/placement"), &body).await?.outcomes();
    }
    assert_eq!(overlaps().await?, json!([[false, ["tenant-a-0", "tenant-a-1"]]]));

    body["isolate"] = true.into();
    for cluster in ["one", "two"] {
        berth.patch(&pool_url(cluster, "/placement"), &body).await?.outcomes();
        scale(cluster, 1).await?;
    }
    let vms_become = async |count: usize| {
        eventually("the VMs to run", || async {
            let (one, two) = (vm_nodes(objects, "one").await?, vm_nodes(objects, "two").await?);
            assert!(
                !one.iter().any(|node| node.starts_with("tenant") && two.contains(node)),
                "{one:?} {two:?}"
            );
            ensure!([one, two].concat().iter().filter(|node| node.starts_with("tenant-a")).count() == count);
            Ok(())
        })
        .await
    };
    vms_become(2).await?;
    tokio::try_join!(scale("one", 4), scale("two", 4))?;
    vms_become(8).await?;
    assert_eq!(overlaps().await?, json!([]));
    // From empty: the scheduler takes minutes to notice that a pod which kept another away has gone.
    tokio::try_join!(scale("one", 0), scale("two", 0))?;
    vms_become(0).await?;
    for cluster in ["one", "two"] {
        berth.patch(&pool_url(cluster, "/placement"), &json!({"isolate": false, "nodeSelector": {"kubernetes.io/hostname": "tenant-a-0"}, "confirmRollout": true})).await?.outcomes();
        scale(cluster, 1).await?;
    }
    becomes(json!([[true, ["tenant-a-0"]]]), overlaps).await?;

    // The term also counts another cluster's importer, which shares no node as a VM would.
    objects.ensure(&hosted::importer("two", "tenant-a-1")).await?;
    let beside_it = json!({"isolate": true, "nodeSelector": {"kubernetes.io/hostname": "tenant-a-1"}, "confirmRollout": true});
    let saved = berth.patch(&pool_url("one", "/placement"), &beside_it).await?.body;
    assert!(saved["fit"].to_string().contains("volume import of clusters/two runs there"), "{saved}");
    becomes(["refused", "tenant-a-0"], || vm_nodes(objects, "one")).await?;
    assert!(!overlaps().await?.to_string().contains("tenant-a-1"));
    Ok(())
}

#[tokio::test]
async fn pools_that_keep_their_vms_say_so_and_show_them_as_outdated() -> Result<()> {
    let sandbox = with_hypershift().await?;
    let (objects, berth) = (&sandbox.objects, Berth::api(&sandbox, User::Admin).await?);
    let mut body = tenant_placement("b");
    body["confirmRollout"] = false.into();
    for (cluster, management) in [
        ("in-place", json!({"upgradeType": "InPlace"})),
        ("on-delete", json!({"replace": {"strategy": "OnDelete"}})),
    ] {
        hosted::create(objects, cluster, &json!({"spec": {"management": management}})).await?;
        becomes(["refused"; 2], || vm_nodes(objects, cluster)).await?;
        let saved = berth.patch(&pool_url(cluster, "/placement"), &body).await?;
        assert!(text(&saved.body["rollout"]["message"]).starts_with("Only new VMs"), "{}", saved.body);

        let vms = async || anyhow::Ok(berth.get(&pool_url(cluster, "")).await?.body["vms"].take());
        objects.delete(VM, &format!("clusters-{cluster}"), text(&vms().await?[0]["name"])).await?;
        becomes(["false Pending", "true Running"], || async {
            let mut lines: Vec<_> = items(&vms().await?)
                .iter()
                .map(|vm| format!("{} {}", vm["current"], text(&vm["state"]["text"])))
                .collect();
            lines.sort();
            Ok(lines)
        })
        .await?;
    }
    Ok(())
}
