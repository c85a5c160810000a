use k8s_openapi::api::core::v1::{EnvFromSource, EnvVar, EnvVarSource};

use super::{Check, names};

pub const FIELD_PATHS: [&str; 9] = [
    "metadata.name",
    "metadata.namespace",
    "metadata.uid",
    "spec.nodeName",
    "spec.serviceAccountName",
    "status.hostIP",
    "status.hostIPs",
    "status.podIP",
    "status.podIPs",
];

pub const RESOURCES: [&str; 6] = [
    "limits.cpu",
    "limits.memory",
    "limits.ephemeral-storage",
    "requests.cpu",
    "requests.memory",
    "requests.ephemeral-storage",
];

pub(super) fn variable(check: &mut Check, variable: &EnvVar) {
    check.name("name", names::variable_name(&variable.name));
    if let Some(source) = &variable.value_from {
        if variable.value.as_ref().is_some_and(|value| !value.is_empty()) {
            check.fail("valueFrom", "Give value or valueFrom, not both.");
        }
        check.at("valueFrom", |check| value_source(check, source));
    }
}

fn value_source(check: &mut Check, source: &EnvVarSource) {
    let EnvVarSource { config_map_key_ref, secret_key_ref, field_ref, resource_field_ref, file_key_ref } =
        source;
    let given = [
        config_map_key_ref.is_some(),
        secret_key_ref.is_some(),
        field_ref.is_some(),
        resource_field_ref.is_some(),
        file_key_ref.is_some(),
    ];
    if given.into_iter().filter(|given| *given).count() != 1 {
        check.fail("", "Give exactly one of configMapKeyRef, secretKeyRef, fieldRef and resourceFieldRef.");
    }
    let keys = [
        config_map_key_ref.as_ref().map(|to| ("configMapKeyRef", &to.name, &to.key)),
        secret_key_ref.as_ref().map(|to| ("secretKeyRef", &to.name, &to.key)),
    ];
    for (step, name, key) in keys.into_iter().flatten() {
        check.name(&format!("{step}.name"), names::object_name(name));
        check.name(&format!("{step}.key"), names::data_key(key));
    }
    if let Some(to) = field_ref {
        check.at("fieldRef.fieldPath", |check| field_path(check, &to.field_path));
    }
    if let Some(to) = resource_field_ref
        && !["limits.hugepages-", "requests.hugepages-"].iter().any(|prefix| to.resource.starts_with(prefix))
    {
        check.one_of("resourceFieldRef.resource", &to.resource, &RESOURCES);
    }
}

fn field_path(check: &mut Check, path: &str) {
    let key_in = |map| path.strip_prefix(map)?.strip_prefix("['")?.strip_suffix("']");
    match (key_in("metadata.labels"), key_in("metadata.annotations")) {
        (Some(key), _) => check.name("", names::label_key(key)),
        (_, Some(key)) => check.name("", names::label_key(&key.to_lowercase())),
        _ => check.one_of("", path, &FIELD_PATHS),
    }
}

pub(super) fn source(check: &mut Check, source: &EnvFromSource) {
    if let Some(prefix) = source.prefix.as_ref().filter(|prefix| !prefix.is_empty()) {
        check.name("prefix", names::variable_name(prefix));
    }
    match (&source.config_map_ref, &source.secret_ref) {
        (Some(to), None) => check.name("configMapRef.name", names::object_name(&to.name)),
        (None, Some(to)) => check.name("secretRef.name", names::object_name(&to.name)),
        _ => check.fail("", "Give exactly one of configMapRef and secretRef."),
    }
}
