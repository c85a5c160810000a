//! What a namespace adds to pods, what a pick picks, and which tiles a cluster gets.

use std::sync::Arc;

use serde_json::{Value, json};
use shared::{
    catalog,
    fit::{Admission, Demand, Fleet, Pick},
    scheduling::{ALLOWED_TOLERATIONS, DEFAULT_TOLERATIONS},
};

use crate::fixtures::*;

#[test]
fn a_namespaces_default_and_allowed_tolerations_count() {
    let built_in =
        ["not-ready", "unreachable"].map(|state| toleration(&format!("node.kubernetes.io/{state}")));
    let allowing = |key| json!([&built_in[..], &[toleration(key)]].concat()).to_string();
    for (annotation, value, own, reason) in [
        (DEFAULT_TOLERATIONS, json!([toleration("gpu")]).to_string(), &[][..], ""),
        (DEFAULT_TOLERATIONS, "[{".to_owned(), &["gpu"], "is not a JSON list of tolerations."),
        (ALLOWED_TOLERATIONS, allowing("gpu"), &["gpu"], ""),
        (ALLOWED_TOLERATIONS, allowing("infra"), &["gpu"], "doesn't allow the toleration gpu."),
    ] {
        let admission = Admission::Kubernetes.in_namespace(Some(&[(annotation.to_owned(), value)].into()));
        let found = admission
            .applied_to(Demand::default().configured(&parse(tolerations(own))))
            .reason_on(&fleet(), "gpu")
            .unwrap();
        assert!(found.ends_with(reason) && found.is_empty() == reason.is_empty(), "{reason}: {found}");
    }
}

#[test]
fn a_pick_names_the_other_groups_that_it_takes_and_skips_those_without_kubevirt() {
    let fleet = fleet();
    let pick = |title: &str, for_vms| {
        Pick::new(&fleet, fleet.groups.iter().find(|it| it.title() == title).unwrap(), for_vms)
    };
    assert_eq!(
        pick("infra", false),
        Pick::Offered(Some(
            "Choosing this group also allows the 1 node of \"infra, ns\", since no label selects it alone."
                .to_owned()
        ))
    );
    assert_eq!(
        [pick("infra, ns", false), pick("tenant=a", true), pick("tenant=b", true)],
        [Pick::Offered(None), Pick::Offered(None), Pick::NotOffered]
    );
}

#[test]
fn tiles_go_by_every_nodes_architecture_and_monitoring_by_the_provider() {
    let manifest = |arch: &str| -> Value {
        let head = json!({"annotations": {"console.openshift.io/operator-monitoring-default": "true"}});
        json!({
            "metadata": {"name": arch, "labels": {format!("operatorframework.io/arch.{arch}"): "supported"}},
            "status": {"catalogSource": "mirror", "provider": {"name": "Red Hat"}, "channels": [{"name": "stable", "currentCSVDesc": head}]},
        })
    };
    let manifests = ["amd64", "arm64", "s390x"].map(|arch| Arc::new(parse(manifest(arch))));
    let nodes = ["amd64", "arm64"]
        .map(|arch| node(arch, &format!("kubernetes.io/os=linux kubernetes.io/arch={arch}")));
    let tiles = catalog::catalog_for(&manifests, &Default::default(), &catalog::platforms(&nodes)).tiles;
    assert_eq!(tiles.iter().map(|it| it.title.as_str()).collect::<Vec<_>>(), ["amd64", "arm64"]);
    assert!(catalog::package(&manifests[0], &Default::default()).channels[0].monitoring_by_default);
}

#[test]
fn a_child_of_odf_that_opts_out_keeps_the_tolerations_that_odf_operator_writes() {
    let mut world = World::of("odf-operator>child").with_pods(json!({}));
    world.adopt("odf-operator", "child").offer("odf-operator", tolerations(&["infra"])).reconcile();
    world.annotate("child", shared::propagation::INHERIT, "false");
    let workloads = shared::forecast::OperatorTree::of(&world.snapshot(), "child")
        .unwrap()
        .workloads(&Default::default(), None);
    assert!(workloads[0].demand.fits_any(&Fleet::new(&[node("infra", "!infra")])));
}
