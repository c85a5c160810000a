//! The editors for resources, volumes, affinity and annotations.

use serde_json::{Value, json};
use shared::{
    config::{PREFERRED, REQUIRED},
    editors::{AffinityRow, AnnotationRow, MountRow, ResourceRow, Row, Rows, VolumeRow},
};

/// The field after `change` to its first row. Untouched, it must come back whole.
fn edited<R: Row>(stored: &Value, change: impl FnOnce(&mut R)) -> Value {
    let mut rows = Rows::<R>::new(Some(stored));
    assert_eq!(rows.value(), *stored);
    rows.edit(rows.ids()[0], change);
    assert!(rows.is_valid());
    rows.value()
}

fn fault_inputs<R: Row>(change: impl FnOnce(&mut R)) -> Vec<String> {
    let mut row = R::default();
    change(&mut row);
    row.faults().into_iter().map(|fault| fault.field).collect()
}

#[test]
fn resources_keep_claims_and_take_sloppy_units() {
    let mut stored = json!({"requests": {"cpu": 1, "memory": "1Gi"}, "limits": {"memory": "2Gi"}, "claims": [{"name": "c"}]});
    let after = edited(&stored, |row: &mut ResourceRow| {
        (row.name, row.request, row.limit) = ("Ephemeral-Storage".into(), "".into(), " 5 gi".into())
    });
    (stored["requests"], stored["limits"]["ephemeral-storage"]) = (json!({"memory": "1Gi"}), "5Gi".into());
    assert_eq!(after, stored);
    for (name, request, limit, input) in [
        ("cpu", "2", "1", "request"),
        ("memory", "", "5MB", "limit"),
        ("gpu", "1", "", "name"),
        ("quantity", "1", "", "name"),
    ] {
        assert_eq!(
            fault_inputs(|row: &mut ResourceRow| (row.name, row.request, row.limit) =
                (name.into(), request.into(), limit.into())),
            [input]
        );
    }
}

#[test]
fn volumes_and_mounts_keep_what_has_no_input() {
    let mut stored = json!([{"name": "a", "secret": {"secretName": "s", "defaultMode": 256}}, {"name": "b", "nfs": {"server": "n", "path": "/"}}]);
    assert_eq!(
        edited(&stored, |row: &mut VolumeRow| row.set_kind("emptyDir"))[0],
        json!({"name": "a", "emptyDir": {}})
    );
    let after = edited(&stored, |row: &mut VolumeRow| row.source = " t ".into());
    stored[0]["secret"]["secretName"] = "t".into();
    assert_eq!(after, stored);
    let mount = json!([{"name": "a", "mountPath": "/a", "readOnly": true, "mountPropagation": "None"}]);
    assert_eq!(
        edited(&mount, |row: &mut MountRow| row.read_only = false),
        json!([{"name": "a", "mountPath": "/a", "mountPropagation": "None"}])
    );
    assert_eq!(
        fault_inputs(|row: &mut MountRow| row.sub_path = "../x".into()),
        ["mountPath", "name", "subPath"]
    );
}

#[test]
fn node_affinity_is_edited_and_pod_affinity_is_kept() {
    let term = json!({"matchExpressions": [{"key": "zone", "operator": "In", "values": ["a", ""]}], "matchFields": [{"key": "metadata.name", "operator": "NotIn", "values": ["n"]}]});
    let pods = json!({REQUIRED: [{"topologyKey": "zone"}]});
    let stored = json!({"nodeAffinity": {REQUIRED: {"nodeSelectorTerms": [term]}}, "podAntiAffinity": pods});
    assert_eq!(
        edited(&stored, |row: &mut AffinityRow| row.required = false),
        json!({"nodeAffinity": {PREFERRED: [{"weight": 50, "preference": term}]}, "podAntiAffinity": pods})
    );
    let faults = fault_inputs(|row: &mut AffinityRow| {
        (row.required, row.weight) = (false, "heavy".into());
        row.requirements.push(shared::editors::Requirement { key: "zone".into(), ..Default::default() });
    });
    assert_eq!(faults, ["weight", "1.values"]);
}

#[test]
fn an_annotations_value_is_any_text() {
    assert_eq!(
        edited(&json!({"a": "1"}), |row: &mut AnnotationRow| (row.key, row.value) =
            (" b ".into(), " {\n}".into())),
        json!({"b": " {\n}"})
    );
}
