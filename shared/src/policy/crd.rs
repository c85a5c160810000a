//! The CustomResourceDefinition, derived from [`Spec`] and [`Status`].

use k8s_openapi::Resource;
use schemars::{JsonSchema, generate::SchemaSettings};
use serde_json::{Value, json};

use super::{Spec, Status};
use crate::{
    json::patched,
    objects::{SourceKind, SubscriptionPolicy},
    validate::{EFFECTS, MOST_ENTRIES, OPERATORS},
};

/// Placement and environment for every operator that it matches, present and future.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct Root {
    spec: Option<Spec>,
    status: Option<Status>,
}

pub fn crd() -> Value {
    let (group, plural, kind) =
        (SubscriptionPolicy::GROUP, SubscriptionPolicy::URL_PATH_SEGMENT, SubscriptionPolicy::KIND);
    let column = |name: &str, kind: &str, path: &str| json!({"name": name, "type": kind, "jsonPath": path});
    let columns = [
        column("Mode", "string", ".spec.mode"),
        column("Priority", "integer", ".spec.priority"),
        column("Matched", "integer", ".status.matched"),
        column("In-Place", "integer", ".status.inPlace"),
        column("Would-Change", "integer", ".status.wouldChange"),
        column("Held-Back", "integer", ".status.heldBack"),
        column("Overriding", "integer", ".status.overriding"),
        column("Status", "string", r#".status.conditions[?(@.type=="Ready")].reason"#),
        column("Age", "date", ".metadata.creationTimestamp"),
    ];
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("{plural}.{group}")},
        "spec": {
            "group": group,
            "scope": "Cluster",
            "names": {"kind": kind, "plural": plural, "singular": kind.to_lowercase()},
            "versions": [{
                "name": SubscriptionPolicy::VERSION,
                "served": true,
                "storage": true,
                "subresources": {"status": {}},
                "additionalPrinterColumns": columns,
                "schema": {"openAPIV3Schema": schema()},
            }],
        },
    })
}

fn schema() -> Value {
    let settings =
        SchemaSettings::openapi3().with(|it| (it.inline_subschemas, it.meta_schema) = (true, None));
    let mut derived = settings.into_generator().into_root_schema_for::<Root>().to_value();
    simplify(&mut derived["properties"]["spec"], false);
    simplify(&mut derived["properties"]["status"], true);
    derived["properties"]["spec"]["properties"]["config"]["properties"] = config();
    let names = |longest: usize, pattern: &str| json!({"maxItems": MOST_ENTRIES, "items": {"maxLength": longest, "pattern": pattern}});
    let packages = names(253, "^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$");
    let limits = json!({
        "priority": {"minimum": i32::MIN, "maximum": i32::MAX},
        "match": {"properties": {"packages": packages}},
        "exclude": {"properties": {"packages": packages, "namespaces": names(63, "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$")}},
    });
    patched(derived, &json!({"title": null, "properties": {"spec": {"properties": limits}}}))
}

/// To the API server, null then means absent, and a status has only what was written.
fn simplify(schema: &mut Value, is_status: bool) {
    let Some(members) = schema.as_object_mut() else { return };
    members.retain(|name, value| {
        !(name == "nullable" || (name == "default" && is_status) || (name == "format" && value == "uint32"))
    });
    members.values_mut().for_each(|member| simplify(member, is_status));
}

/// Berth holds config as JSON, so its schema is spelt out. What this lets through gets a condition.
fn config() -> Value {
    let text = json!({"type": "string"});
    let open = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
    let list = |description: &str, required: &[&str], properties: Value| {
        let items = json!({"type": "object", "properties": properties});
        let items = patched(items, &json!({"required": Some(required).filter(|it| !it.is_empty())}));
        json!({"description": description, "type": "array", "maxItems": MOST_ENTRIES, "items": items})
    };
    let optional = json!({"description": "It must be true, since most namespaces won't have the object.", "type": "boolean", "enum": [true]});
    let reference = |required: &[&str]| {
        let property = |name: &&str| {
            (name.to_string(), if *name == "optional" { optional.clone() } else { text.clone() })
        };
        json!({"type": "object", "required": required, "properties": required.iter().map(property).collect::<Value>()})
    };
    let (mut value_from, mut source) =
        (json!({"fieldRef": open, "resourceFieldRef": open}), json!({"prefix": text}));
    for kind in SourceKind::ALL {
        value_from[kind.key_member()] = reference(&["name", "key", "optional"]);
        source[kind.whole_member()] = reference(&["name", "optional"]);
    }
    let one_of = |words: &[&str]| json!({"type": "string", "enum": ([words, &[""]].concat())});
    json!({
        "nodeSelector": {
            "description": "Node labels. They wait for the operator's ClusterServiceVersion, and are held back where its bundle picks its own nodes or no node would fit.",
            "type": "object",
            "maxProperties": MOST_ENTRIES,
            "additionalProperties": {"type": "string", "maxLength": 63},
        },
        "tolerations": list("Tolerations, as in a pod.", &[], json!({
            "key": text,
            "operator": one_of(&OPERATORS),
            "value": text,
            "effect": one_of(&EFFECTS),
            "tolerationSeconds": {"type": "integer", "format": "int64"},
        })),
        "affinity": {
            "description": "Affinity, as in a pod. It waits, and is held back, as the node selector is.",
            "type": "object",
            "properties": {"nodeAffinity": open, "podAffinity": open, "podAntiAffinity": open},
        },
        "env": list("Variables, as in a container. Whoever may read a matching Subscription can read their values.", &["name"], json!({
            "name": {"type": "string", "minLength": 1},
            "value": text,
            "valueFrom": {"type": "object", "properties": value_from},
        })),
        "envFrom": list("ConfigMaps and Secrets, in each operator's own namespace, whose keys become variables.", &[], source),
    })
}
