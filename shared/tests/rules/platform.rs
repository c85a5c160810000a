//! What OpenShift adds to an install, and where a login may lead back to.

use std::sync::Arc;

use serde_json::{Value, json};
use shared::{
    api::{Approval, InstallMode, InstallSite, PackageView},
    catalog::{self, Inventory},
    config::Config,
    editors::InstallForm,
    lifecycle::{Site, plan_install, plugins, removal},
    objects::{Console, PlatformConfig},
    package::Cloud,
    validate::return_path::{self, ReturnPathError},
    views::namespaces_to_try,
    write::Attempt,
};

use crate::fixtures::{World, parse};

const PLUGINS: &str = "console.openshift.io/plugins";

/// Its channel "old" is deprecated, has a deprecated version, and has no annotations.
fn package(catalog: &str, annotations: Value) -> PackageView {
    let modes = ["OwnNamespace", "AllNamespaces"].map(|mode| json!({"type": mode, "supported": true}));
    let entries =
        json!([{"name": "p.v1", "version": "1.0.0", "deprecation": {"message": "It loses data.\n"}}]);
    let channels = json!([
        {"name": "new", "currentCSV": "p.v2", "currentCSVDesc": {"version": "2.0.0", "installModes": modes, "annotations": annotations}, "entries": entries},
        {"name": "old", "currentCSV": "p.v1", "currentCSVDesc": {"version": "1.0.0", "installModes": modes}, "entries": entries, "deprecation": {"message": "Use new."}},
    ]);
    let status = json!({"catalogSource": catalog, "catalogSourceNamespace": "openshift-marketplace", "defaultChannel": "new", "channels": channels});
    let found =
        catalog::package(&parse(json!({"metadata": {"name": "p"}, "status": status})), &Inventory::default());
    PackageView { global_namespace: "global".into(), ..found }
}

fn form(package: PackageView) -> InstallForm {
    InstallForm::new(package, Some("shop".into()), None, None)
}

fn warnings(form: &InstallForm) -> Vec<String> {
    let request = form.request(&InstallSite::default(), Config::default(), &[]);
    let site = Site { namespace: "global".into(), package: Some(form.package.clone()), ..Site::default() };
    plan_install(&request, &site, &Attempt::default()).unwrap().warnings
}

fn console(plugins: Value) -> Console {
    parse(json!({"metadata": {"name": "cluster", "resourceVersion": "7"}, "spec": {"plugins": plugins}}))
}

#[test]
fn only_red_hats_plugins_start_enabled_and_only_for_a_user_who_may_enable_them() {
    for (catalog, listed, enabled, expected) in [
        ("redhat-operators", r#"["b", "a", "a", "Not a name"]"#, Some(vec![]), vec!["a", "b"]),
        ("redhat-operators", r#"["a", "b"]"#, Some(vec!["a".to_owned()]), vec!["b"]),
        ("redhat-operators", r#"["a"]"#, None, vec![]),
        ("redhat-operators", "not JSON", Some(vec![]), vec![]),
        ("community-operators", r#"["a"]"#, Some(vec![]), vec![]),
    ] {
        let form =
            form(PackageView { enabled_plugins: enabled, ..package(catalog, json!({PLUGINS: listed})) });
        assert_eq!(
            form.request(&InstallSite::default(), Config::default(), &[]).console_plugins,
            expected,
            "{listed}"
        );
    }
}

#[test]
fn a_write_to_the_plugins_is_guarded_and_keeps_the_others_in_order() {
    let names = ["a".to_owned()];
    let guarded =
        |list: Value| Some(json!({"metadata": {"resourceVersion": "7"}, "spec": {"plugins": list}}));
    for (before, enabled, disabled) in [
        (Value::Null, guarded(json!(["a"])), None),
        (json!(["z", "b"]), guarded(json!(["z", "b", "a"])), None),
        (json!(["a", "z", "a", "b"]), None, guarded(json!(["z", "b"]))),
    ] {
        let writes = [plugins::enable, plugins::disable]
            .map(|edit| edit(&console(before.clone()), &names).map(|it| it.body().clone()));
        assert_eq!(writes, [enabled, disabled], "{before}");
    }
}

#[test]
fn an_uninstall_leaves_a_plugin_that_another_operator_has_too() {
    let mut world = World::of("a");
    world.patch_csv(
        "a",
        json!({"metadata": {"uid": "own", "annotations": {PLUGINS: r#"["alone", "shared", "off"]"#}}}),
    );
    let (snapshot, other) =
        (world.snapshot(), json!({"metadata": {"uid": "other", "annotations": {PLUGINS: r#"["shared"]"#}}}));
    let csvs = [snapshot.csvs.clone().unwrap(), vec![Arc::new(parse(other))]].concat();
    let plain = removal(&snapshot, "a").unwrap();
    let removal = plain.clone().disabling_plugins(&console(json!(["shared", "alone"])), &csvs);
    assert_eq!(removal.console_plugins, ["alone"]);
    assert_eq!(
        removal.stays[1..],
        ["The OpenShift console's plugin shared, which another installed operator has too."]
    );
    assert_ne!(removal.etag, plain.etag);
}

#[test]
fn a_cluster_uses_short_lived_credentials_only_with_manual_mode_and_an_issuer() {
    for (mode, issuer, platform, expected) in [
        ("Manual", "https://i", "AWS", Some(Cloud::Aws)),
        ("Manual", "https://i", "Azure", Some(Cloud::Azure)),
        ("Manual", "https://i", "GCP", Some(Cloud::Gcp)),
        ("Manual", "https://i", "BareMetal", None),
        ("Manual", "", "AWS", None),
        ("", "https://i", "AWS", None),
    ] {
        let it: PlatformConfig = parse(
            json!({"spec": {"credentialsMode": mode, "serviceAccountIssuer": issuer}, "status": {"platform": platform}}),
        );
        assert_eq!(Cloud::of_cluster([&it; 3]), expected, "{mode} {issuer} {platform}");
    }
}

#[test]
fn the_form_asks_for_the_clouds_variables_and_preselects_manual_approval() {
    let azure = package("c", json!({"features.operators.openshift.io/token-auth-azure": "true"}));
    let elsewhere = form(PackageView { cloud: Some(Cloud::Aws), ..azure.clone() });
    assert_eq!((elsewhere.token_auth(), elsewhere.approval), (None, Approval::Automatic));

    let mut form = form(PackageView { cloud: Some(Cloud::Azure), ..azure });
    assert_eq!(form.approval, Approval::Manual);
    form.token_variables.extend([("CLIENTID", " id\r\n".to_owned()), ("TENANTID", "  ".to_owned())]);
    let advanced: Config = parse(json!({"env": [{"name": "RESOURCEGROUP", "value": "g"}]}));
    assert_eq!(form.missing_token_variables(&advanced), ["TENANTID", "SUBSCRIPTIONID"]);
    assert_eq!(
        json!(form.request(&InstallSite::default(), advanced, &[]).config),
        json!({"env": [{"name": "RESOURCEGROUP", "value": "g"}, {"name": "CLIENTID", "value": "id"}]})
    );
    assert!(warnings(&form)[0].ends_with("needs TENANTID, SUBSCRIPTIONID and RESOURCEGROUP set."));
    form.set_channel("old");
    assert!(form.request(&InstallSite::default(), Config::default(), &[]).config.is_empty());
}

#[test]
fn each_deprecation_that_applies_is_a_warning() {
    let mut form = form(package("c", json!({})));
    assert_eq!(warnings(&form), [""; 0]);
    form.version = "1.0.0".to_owned();
    assert_eq!(warnings(&form), ["Version 1.0.0 is deprecated. It loses data."]);
    form.set_channel("old");
    form.package.deprecation = Some(String::new());
    assert_eq!(
        warnings(&form),
        [
            "This operator is deprecated.",
            "The channel old is deprecated. Use new.",
            "Version 1.0.0 is deprecated. It loses data."
        ]
    );
}

#[test]
fn a_namespace_editor_starts_in_their_namespace_with_its_mode() {
    let suggesting = package("c", json!({"operatorframework.io/suggested-namespace": "suggested"}));
    for (namespace_mode, mode, namespace) in [
        (None, InstallMode::AllNamespaces, "suggested"),
        (Some(InstallMode::OwnNamespace), InstallMode::OwnNamespace, "shop"),
        (Some(InstallMode::AllNamespaces), InstallMode::AllNamespaces, "shop"),
    ] {
        let form = form(PackageView { namespace_mode, ..suggesting.clone() });
        assert_eq!((form.mode(), form.namespace().unwrap().as_str()), (mode, namespace));
    }
    let all: Vec<String> = (0..2000).map(|number| format!("n{number}")).collect();
    let tried =
        namespaces_to_try("n5", &[Arc::new(parse(json!({"metadata": {"namespace": "n1999"}})))], &all);
    assert_eq!((tried.len(), tried[..3].join(" ")), (1000, "n5 n1999 n0".to_owned()));
}

#[test]
fn a_login_leads_back_only_to_a_page_of_the_console() {
    for own in ["/", "/ns/a/operators?q=a%20b", "/catalog?q=https://example.com", "/catalog?q=a\\b"] {
        assert_eq!(return_path::check(own), Ok(()), "{own}");
    }
    for foreign in [
        "",
        "example.com",
        "https://example.com",
        "//example.com",
        "/\\example.com",
        "/\t/example.com",
        "/a\r\nb",
        "/é",
        "/auth/login",
    ] {
        assert_eq!(return_path::check(foreign), Err(ReturnPathError::Foreign), "{foreign:?}");
    }
    assert_eq!(return_path::check(&"/a".repeat(751)), Err(ReturnPathError::TooLong));
}
