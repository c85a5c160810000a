//! Components with two admins, lost replies, a cluster in trouble and few rights.

use anyhow::Result;
use futures::future::try_join_all;
use sandbox::{Kind, Sandbox, User, items, kinds::POD, text};
use serde_json::{Value, json};

use crate::support::*;

const CONFIG_MAP: Kind = Kind::new("v1", "ConfigMap");
const DRIVER: Kind = Kind::new("csi.ceph.io/v1", "Driver");
const HUB: Kind = Kind::new("operator.open-cluster-management.io/v1", "MultiClusterHub");
const CRD: Kind = Kind::new("apiextensions.k8s.io/v1", "CustomResourceDefinition");
const MONITORING: &str = "/api/v1/components/monitoring/cluster";

fn confirmed(key: &str) -> Value {
    json!({"tolerations": [toleration(key)], "confirmRollout": true})
}

fn kinds(list: &Reply) -> Vec<&str> {
    items(&list.body["components"]).iter().map(|it| text(&it["kind"])).collect()
}

#[tokio::test]
async fn saves_of_components_lose_nothing_and_claim_nothing_false() -> Result<()> {
    let sandbox = Sandbox::inert().await?;
    let proxy = Proxy::start(&sandbox).await?;
    let berth = Berth::serve(&proxy.kubeconfig, &["--no-controller"]).await?;
    assert_eq!(berth.get("/api/v1/components").await?.body, json!({"components": [], "notices": []}));
    for missing in ["driver/it", "monitoring/cluster", "monitoring/other", "nonsense/it"] {
        assert_eq!(berth.get(&format!("/api/v1/components/{missing}")).await?.problem().0, 404, "{missing}");
    }
    sandbox.install_component_crds(false).await?;
    let space = Space::with(&sandbox.objects, "here", "").await?;
    let mut driver = space.object(DRIVER, "it");
    driver["spec"] = json!({});
    sandbox.objects.ensure(&driver).await?;

    monitoring_is_created_once_and_left_alone_when_broken(&sandbox, &berth, &proxy).await?;
    commands_at_once_all_count_and_exports_work(&sandbox).await?;
    few_rights_and_a_failing_api_hide_only_their_own_kinds(&sandbox, &space, &berth, &proxy).await?;
    a_hubs_pods_are_followed_in_its_engines_namespace(&sandbox, &space, &berth).await?;
    a_field_that_the_crd_would_drop_is_refused(&sandbox, &berth).await
}

async fn monitoring_is_created_once_and_left_alone_when_broken(
    sandbox: &Sandbox,
    berth: &Berth,
    proxy: &Proxy,
) -> Result<()> {
    let (objects, placement) = (&sandbox.objects, format!("{MONITORING}/placement"));
    Space::with(objects, "openshift-monitoring", "").await?;
    let absent = berth.get(MONITORING).await?;
    assert_eq!(absent.body["exists"], false);
    let unconfirmed = berth.patch(&placement, &json!({"tolerations": [toleration("a")]})).await?;
    assert_eq!((unconfirmed.problem(), writes_by_berth(sandbox)?.len()), ((409, "Rollout not confirmed"), 0));

    proxy.spoil("POST configmaps", Fault::LostReply, 1);
    assert_eq!(
        berth.patch_if(absent.header("etag"), &placement, &confirmed("a")).await?.outcomes(),
        ["cluster-monitoring-config created"]
    );
    assert_eq!(berth.patch_if(absent.header("etag"), &placement, &confirmed("b")).await?.problem().0, 412);

    // Another admin changes a setting between Berth's read and its write.
    let read = || objects.get(CONFIG_MAP, "openshift-monitoring", "cluster-monitoring-config");
    let (stored, etag) = (read().await?, berth.get(MONITORING).await?.header("etag").to_owned());
    proxy.spoil("PATCH configmaps", Fault::Held, 1);
    let meanwhile = async {
        becomes(0, || async { Ok(proxy.faults_left()) }).await?;
        let changed = format!("enableUserWorkload: true # Theirs.\n{}", text(&stored["data"]["config.yaml"]));
        objects.patch(&stored, &json!({"data": {"config.yaml": changed}})).await?;
        proxy.release();
        anyhow::Ok(())
    };
    let removal = json!({"tolerations": [], "confirmRollout": true});
    tokio::try_join!(berth.patch_if(&etag, &placement, &removal), meanwhile)?.0.outcomes();
    assert_eq!(read().await?["data"]["config.yaml"], "enableUserWorkload: true # Theirs.\n");

    let broken = objects.patch(&stored, &json!({"data": {"config.yaml": "prometheusK8s: [\n"}})).await?;
    let refused = berth.patch(&placement, &confirmed("a")).await?;
    assert!(
        refused.status == 422
            && text(&refused.body["errors"][0]["message"]).contains("can't be read as YAML"),
        "{}",
        refused.body
    );
    assert_eq!(read().await?, broken);
    assert_eq!(berth.get("/api/v1/overview").await?.body["findings"][0]["kind"], "invalidPlacement");
    objects.delete(CONFIG_MAP, "openshift-monitoring", "cluster-monitoring-config").await
}

async fn commands_at_once_all_count_and_exports_work(sandbox: &Sandbox) -> Result<()> {
    let set = async |flags: &str| {
        Berth::run(sandbox, &format!("set component {flags}").split(' ').collect::<Vec<_>>()).await
    };
    let keys = async |member: &str| {
        let driver = sandbox.objects.get(DRIVER, "here", "it").await?;
        let mut keys: Vec<String> = items(&driver["spec"][member]["tolerations"])
            .iter()
            .map(|it| text(&it["key"]).to_owned())
            .collect();
        keys.sort();
        anyhow::Ok(keys.join(" "))
    };
    for (flags, code, words) in [
        ("driver/it --toleration a", 3, "its volumes can't be created or mounted"),
        ("driver/it --node-selector a=b --yes", 2, "takes no node selector"),
        ("driver/it --part nodes --toleration a", 2, "It has nodePlugin and controllerPlugin."),
        ("driver --toleration a", 2, "KIND/NAME"),
        ("driver/other --toleration a", 4, "There is no driver other."),
    ] {
        let ended = set(flags).await?;
        assert!(ended.code == code && ended.err.contains(words), "{ended:?}");
    }
    let all = [
        "Driver/IT --toleration a -y",
        "driver/it -n here --toleration b -y",
        "drivers/it --part NodePlugin --toleration c -y",
    ];
    let ended = try_join_all(all.map(&set)).await?;
    assert!(ended.iter().all(|it| it.code == 0), "{ended:?}");
    assert_eq!(keys("nodePlugin").await?, "a b c node.ocs.openshift.io/storage");
    let undo = ended[0].err.split_once("To undo it: berth ").unwrap().1.trim();
    shell(sandbox, &format!("{} {undo} --yes", env!("CARGO_BIN_EXE_berth"))).await?;
    assert_eq!(keys("controllerPlugin").await?, "b node.ocs.openshift.io/storage");

    for component in ["driver/it", "monitoring/cluster", "namespace/here"] {
        shell(sandbox, &set(&format!("{component} --toleration exported --export commands")).await?.out)
            .await?;
        let again = set(&format!("{component} --toleration exported --yes")).await?;
        assert!(again.out.contains("Nothing to change."), "{again:?}");
    }
    let listed = Berth::run(sandbox, &["components", "-n", "here"]).await?.out;
    assert!(
        listed.contains("driver/it in here")
            && listed.contains("=true:NoSchedule (built in)")
            && !listed.contains("monitoring"),
        "{listed}"
    );
    Ok(())
}

async fn few_rights_and_a_failing_api_hide_only_their_own_kinds(
    sandbox: &Sandbox,
    space: &Space,
    admin: &Berth,
    proxy: &Proxy,
) -> Result<()> {
    space.grant_guest(json!([{"resources": ["drivers"], "verbs": ["list", "watch", "patch"]}])).await?;
    let guest = Berth::api(sandbox, User::Guest).await?;
    assert_eq!(guest.get("/api/v1/components").await?.body, json!({"components": [], "notices": []}));
    let own = guest.get("/api/v1/components?namespace=here").await?;
    let view = &own.body["components"][0];
    assert_eq!(
        (kinds(&own), &view["mayEdit"], &view["status"]["text"]),
        (vec!["driver"], &json!(true), &json!("You may not list its pods"))
    );
    let mut live = Live::open(&guest, "/api/v1/components/driver/it?namespace=here").await?;
    let saved =
        guest.patch("/api/v1/components/driver/it/placement?namespace=here", &confirmed("by-guest")).await?;
    assert!(
        saved.outcomes().len() == 1 && saved.body.to_string().contains("which Berth could not list"),
        "{}",
        saved.body
    );
    live.shows("by-guest").await?;
    assert_eq!(guest.patch(&format!("{MONITORING}/placement"), &confirmed("a")).await?.problem().0, 403);

    // As where the conversion webhook has no node.
    proxy.spoil("GET hyperconvergeds", Fault::Status(500), 100);
    let list = admin.get("/api/v1/components").await?;
    assert!(
        kinds(&list).contains(&"driver")
            && list.body["notices"][0]["title"] == "The kind hyperconverged is left out",
        "{}",
        list.body
    );
    let overview = admin.get("/api/v1/overview").await?.body;
    assert!(items(&overview["findings"]).iter().any(|it| it["kind"] == "unreadable"), "{overview}");
    proxy.mend();
    Ok(())
}

async fn a_hubs_pods_are_followed_in_its_engines_namespace(
    sandbox: &Sandbox,
    space: &Space,
    admin: &Berth,
) -> Result<()> {
    let (objects, url) = (&sandbox.objects, "/api/v1/components/multiclusterhub/it?namespace=here");
    objects.ensure(&space.object(HUB, "it")).await?;
    let mut live = Live::open(admin, url).await?;
    live.shows("No pods found").await?;

    let engine = Space::with(objects, "multicluster-engine", "").await?;
    objects.ensure(&engine.object(Kind::new("v1", "ServiceAccount"), "default")).await?;
    let mut pod = engine.object(POD, "ocm-webhook-1-a");
    pod["metadata"]["labels"] = json!({"pod-template-hash": "1"});
    pod["metadata"]["ownerReferences"] =
        json!([{"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "ocm-webhook-1", "uid": "1"}]);
    pod["spec"] = json!({"containers": [{"name": "main", "image": "example.com/operand"}]});
    objects.ensure(&pod).await?;
    live.shows("ocm-webhook-1-a").await?;

    let rules = json!([{"resources": ["multiclusterhubs", "pods"], "verbs": ["list", "watch"]}]);
    space.grant_guest(rules).await?;
    let guest = Berth::api(sandbox, User::Guest).await?;
    becomes("You may not list all its pods", || async {
        Ok(guest.get(url).await?.body["status"]["text"].clone())
    })
    .await
}

async fn a_field_that_the_crd_would_drop_is_refused(sandbox: &Sandbox, berth: &Berth) -> Result<()> {
    let mut crd = sandbox.objects.get(CRD, "", "drivers.csi.ceph.io").await?;
    let plugin = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
    let spec = json!({"type": "object", "properties": {"nodePlugin": plugin, "controllerPlugin": {"type": "object"}}});
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"] =
        json!({"type": "object", "properties": {"spec": spec}});
    sandbox.objects.replace(&crd).await?;
    let (url, body) = ("/api/v1/components/driver/it/placement", confirmed("dropped"));
    becomes(422, || async { Ok(berth.patch(&format!("{url}?dryRun=true"), &body).await?.status) }).await?;
    let before = writes_by_berth(sandbox)?;
    assert_eq!(
        berth.patch(url, &body).await?.body["errors"][0]["field"],
        "spec.controllerPlugin.tolerations"
    );
    assert_eq!(writes_by_berth(sandbox)?, before);
    Ok(())
}
