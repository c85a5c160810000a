use std::sync::Arc;

use serde_json::{Value, json};
use shared::{
    api::{Approval, InstallMode, InstallSite, PackageView},
    catalog::{self, Inventory},
    editors::InstallForm,
    lifecycle::{Refusal, Site, plan_install, plan_install_beside, removal},
    write::{Attempt, Write},
};

use crate::fixtures::{World, merge_patch, parse};

/// With the channels v9 and v10, whose heads have these annotations and modes.
fn package(annotations: Value, modes: &[&str]) -> PackageView {
    let channel = |major: u32| {
        let head = json!({
            "version": format!("{major}.1.0"),
            "annotations": annotations,
            "installModes": modes.iter().map(|mode| json!({"type": mode, "supported": true})).collect::<Value>(),
            "customresourcedefinitions": {"owned": [{"name": "things.example.com", "kind": "Thing", "version": "v1"}]},
        });
        let entries = json!([{"name": format!("p.v{major}.0.0"), "version": format!("{major}.0.0")}]);
        json!({"name": format!("v{major}"), "currentCSV": format!("p.v{major}.1.0"), "currentCSVDesc": head, "entries": entries})
    };
    let status = json!({"catalogSource": "c", "catalogSourceNamespace": "olm", "defaultChannel": "v9", "channels": [channel(9), channel(10)]});
    let manifest = parse(json!({"metadata": {"name": "p"}, "status": status}));
    PackageView { global_namespace: "global".into(), ..catalog::package(&manifest, &Inventory::default()) }
}

const BOTH: &[&str] = &["OwnNamespace", "AllNamespaces"];

fn site(groups: Value, subscriptions: Value) -> Site {
    let (groups, subscriptions): (Vec<Arc<_>>, Vec<Arc<_>>) = (parse(groups), parse(subscriptions));
    Site {
        namespace: "ns".into(),
        exists: true,
        terminating: false,
        groups,
        subscriptions,
        package: Some(package(json!({}), BOTH)),
    }
}

fn install(site: &Site, options: Value) -> Result<Vec<Write>, Refusal> {
    let mut request = json!({"package": {"name": "p", "catalog": "c", "catalogNamespace": "olm"}});
    merge_patch(&mut request, &options);
    plan_install(&parse(request), site, &Attempt::default()).map(|plan| plan.writes)
}

#[test]
fn the_form_has_the_consoles_defaults() {
    let mut form = InstallForm::new(package(json!({}), BOTH), Some("browsed".into()), None, None);
    assert_eq!(form.package.channels.iter().map(|it| &it.name).collect::<Vec<_>>(), ["v10", "v9"]);
    assert_eq!(
        (form.channel().name, &*form.version, form.mode()),
        ("v9".into(), "9.1.0", InstallMode::AllNamespaces)
    );
    assert_eq!(form.namespace().unwrap(), "global");

    form.set_mode(InstallMode::OwnNamespace);
    assert_eq!(form.namespace().unwrap(), "browsed");
    form.typed_namespace = " Shop ".into();
    assert_eq!(form.namespace().unwrap(), "shop");

    let calm = InstallSite::default();
    form.version = "9.0.0".into();
    assert_eq!(form.effective_approval(&calm), Approval::Manual);
    form.set_channel("v10");
    assert_eq!((&*form.version, form.effective_approval(&calm)), ("10.1.0", Approval::Automatic));
    assert_eq!(
        form.effective_approval(&InstallSite { manual_subscriptions: vec!["m".into()], ..calm }),
        Approval::Manual
    );
}

#[test]
fn the_form_says_what_the_chosen_namespace_means() {
    let suggesting = package(json!({"operatorframework.io/suggested-namespace": "home"}), BOTH);
    for (use_suggested, typed, exists, title) in [
        (true, "", false, Some("Namespace creation")),
        (true, "", true, Some("Namespace already exists")),
        (false, "other", true, Some("Not the recommended Namespace")),
        (false, "home", true, None),
        (false, "no name", false, None),
    ] {
        let mut form = InstallForm::new(suggesting.clone(), None, None, None);
        (form.use_suggested, form.typed_namespace) = (use_suggested, typed.into());
        let notice = form.namespace_notice(&InstallSite { exists, ..InstallSite::default() });
        assert_eq!(notice.map(|it| it.title).as_deref(), title, "{typed}");
    }
}

#[test]
fn a_suggested_namespace_is_created_from_its_template_with_monitoring() {
    let annotations = json!({
        "operatorframework.io/suggested-namespace": "plain",
        "operatorframework.io/suggested-namespace-template": json!({"metadata": {"name": "openshift-p", "labels": {"a": "b"}}}).to_string(),
        "operatorframework.io/cluster-monitoring": "true",
    });
    let mut form = InstallForm::new(package(annotations, &["OwnNamespace"]), None, None, None);
    form.monitoring = true;
    let site =
        Site { namespace: form.namespace().unwrap(), package: Some(form.package.clone()), ..Site::default() };
    let request = form.request(&InstallSite::default(), parse(json!({})), &[]);
    let steps = plan_install(&request, &site, &Attempt::default()).unwrap().writes;

    assert_eq!(
        steps.iter().map(|step| step.change.subject()).collect::<Vec<_>>(),
        [
            "Namespace openshift-p",
            "Role openshift-p-prometheus",
            "RoleBinding openshift-p-prometheus",
            "OperatorGroup openshift-p",
            "Subscription p"
        ]
    );
    assert_eq!(
        steps[0].body()["metadata"]["labels"],
        json!({"a": "b", "openshift.io/cluster-monitoring": "true"})
    );
    assert_eq!(steps[3].body()["spec"], json!({"targetNamespaces": ["openshift-p"]}));
    assert_eq!(steps[4].body()["metadata"]["annotations"], json!({"berth.console/propagate": "none"}));
    assert_eq!(steps[4].body()["spec"].get("config"), None);
}

#[test]
fn each_obstacle_blocks_with_its_own_title() {
    let group = |namespace: &str, target: &str, apis: &str| {
        let metadata =
            json!({"name": "g", "namespace": namespace, "annotations": {"olm.providedAPIs": apis}});
        json!({"metadata": metadata, "status": {"namespaces": [target]}})
    };
    let subscribed = |namespace: &str, source: &str| json!([{"metadata": {"name": "x", "namespace": namespace}, "spec": {"name": "p", "source": source, "sourceNamespace": "olm"}}]);
    let (own, none) = (group("ns", "ns", ""), json!([]));
    let exists = "A Subscription for this Operator already exists in Namespace";
    for (groups, subscriptions, title) in [
        (json!([own]), &none, ""),
        (json!([group("ns", "", "")]), &none, "Namespace does not support installation mode"),
        (json!([{"metadata": {"namespace": "ns"}}]), &none, "Namespace does not support installation mode"),
        (json!([own, own]), &none, "Namespace has more than one OperatorGroup"),
        (json!([own]), &subscribed("ns", "another"), &format!("{exists} ns")),
        (json!([group("global", "", "")]), &subscribed("global", "c"), &format!("{exists} global")),
        (json!([group("far", "far", "Thing.v1.example.com")]), &subscribed("far", "c"), ""),
        (json!([group("global", "", "A.v1.b,Thing.v1.example.com")]), &none, "Operator conflicts exist"),
    ] {
        let found = match install(&site(groups, subscriptions.clone()), json!({"mode": "OwnNamespace"})) {
            Err(Refusal::Blocked(blocker)) => blocker.title,
            other => other.map(|_| String::new()).unwrap(),
        };
        assert_eq!(found, title);
    }
}

#[test]
fn a_request_that_cannot_be_met_names_its_field() {
    let site = Site { exists: false, ..site(json!([]), json!([])) };
    for (options, field) in [
        (json!({}), "createNamespace"),
        (json!({"channel": "v11"}), "channel"),
        (json!({"version": "10.1.0"}), "version"),
        (json!({"version": "9.0.0", "approval": "Automatic"}), "approval"),
        (json!({"monitoring": true, "createNamespace": true}), "monitoring"),
        (json!({"propagate": ["all"]}), "propagate"),
        (json!({"config": {"env": [{"value": "x"}]}}), "config.env[0].name"),
    ] {
        let Err(Refusal::Invalid(errors)) = install(&site, options) else { panic!("{field} passed") };
        assert_eq!(errors[0].field, field);
    }
}

#[test]
fn an_uninstall_names_owned_children_and_what_stays() {
    let mut world = World::of("a>kept owned>deep other>deep");
    world.adopt("a", "owned").adopt("owned", "deep").patch_csv("a", json!({"metadata": {"uid": "csv-a"}}));
    let removal = removal(&world.snapshot(), "a").unwrap();

    let goes: Vec<_> = removal.goes.iter().map(|it| (it.name.as_str(), it.owned)).collect();
    assert_eq!(goes, [("a", false), ("a.v1", false), ("owned", true), ("deep", true)]);
    assert!(removal.stays[1].ends_with("inherited from it: kept."), "{:?}", removal.stays);
    assert_eq!(removal.stays[2], "deep.v1, which goes on running without its Subscription.");
    assert_eq!(removal.warnings, ["deep is required by other, so OLM may install it again."]);
}

#[test]
fn an_uninstall_during_an_upgrade_takes_both_csvs_and_a_leftover_blocks_an_install() {
    let mut world = World::of("p");
    world.patch_csv("p", json!({"metadata": {"uid": "old"}, "status": {"phase": "Replacing"}}));
    world.csvs.insert(
        "next".into(),
        json!({"metadata": {"name": "p.v2", "uid": "new"}, "spec": {"replaces": "p.v1"}}),
    );
    let snapshot =
        world.patch("p", json!({"status": {"installedCSV": "p.v2", "currentCSV": "p.v2"}})).snapshot();
    assert_eq!(
        removal(&snapshot, "p").unwrap().goes.iter().map(|it| &it.name).collect::<Vec<_>>(),
        ["p", "p.v1", "p.v2"]
    );

    let request = parse(json!({"package": {"name": "p", "catalog": "c", "catalogNamespace": "olm"}}));
    let csvs = [Arc::new(snapshot.csv("p.v1").unwrap().clone())];
    let refusal =
        plan_install_beside(&request, &site(json!([]), json!([])), &csvs, &Attempt::default()).unwrap_err();
    assert!(matches!(refusal, Refusal::Blocked(blocker) if blocker.detail.contains("p.v1")));
}

#[test]
fn only_a_first_install_can_be_denied() {
    let waiting = json!([{"type": "InstallPlanPending", "status": "True", "reason": "RequiresApproval"}]);
    for (waits, is_installed, can_be_denied) in
        [("a", false, true), ("a", true, false), ("b", true, false), ("b", false, false)]
    {
        let mut world = World::of("a>b");
        world.patch(waits, json!({"status": {"currentCSV": "next.v2", "conditions": waiting}}));
        if !is_installed {
            world.patch(waits, json!({"status": {"installedCSV": null}})).csvs.remove(waits);
        }
        let snapshot = world.snapshot();
        let view = shared::views::subscription(&snapshot, "a", &Default::default()).unwrap();
        assert_eq!(
            shared::install::installation(view, &snapshot, &Default::default()).is_first_install,
            can_be_denied
        );
    }
}
