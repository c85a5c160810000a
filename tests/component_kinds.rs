//! Every kind of component, on its upstream CRD where there is reference data.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use sandbox::{Kind, Sandbox, User, from_yaml, hosted, items, reference_data, text};
use serde::Deserialize;
use serde_json::{Value, json};
use shared::{api::ComponentKind, json::patched};

use crate::support::*;

#[derive(Deserialize)]
struct Case {
    component: String,
    object: Option<Value>,
    /// Where the lists are in JSON or YAML text.
    text: Option<String>,
    lists: BTreeMap<String, Vec<String>>,
}

impl Case {
    fn keys(&self, object: &Value, pointer: &str) -> Result<Vec<String>> {
        let root = match &self.text {
            Some(place) => from_yaml(text(object.pointer(place).unwrap()))?,
            None => object.clone(),
        };
        let list = if root.is_array() { &root } else { &root.pointer(pointer).unwrap()["tolerations"] };
        Ok(items(list).iter().map(|it| text(&it["key"]).to_owned()).collect())
    }
}

fn content(object: Value) -> Value {
    patched(
        object,
        &json!({"metadata": {"generation": null, "managedFields": null, "resourceVersion": null}}),
    )
}

#[tokio::test]
async fn a_toleration_reaches_every_part_of_every_kind_and_goes_without_a_trace() -> Result<()> {
    let sandbox = Sandbox::inert().await?;
    tokio::try_join!(sandbox.install_component_crds(true), sandbox.install_hypershift_crds(true))?;
    let (objects, berth) = (&sandbox.objects, Berth::api(&sandbox, User::Admin).await?);
    for name in ["here", "clusters", "openshift-monitoring", "openshift-user-workload-monitoring"] {
        Space::with(objects, name, "").await?;
    }
    objects.ensure(&Space::at(objects, "here").object(Kind::new("v1", "ServiceAccount"), "default")).await?;
    // The upstream CRD stores v1, and the sandbox's own has only v1beta1.
    let other_version =
        if reference_data().is_some() { "hco.kubevirt.io/v1beta1" } else { "hco.kubevirt.io/v1" };
    let mut tested = BTreeSet::new();
    for case in from_yaml::<Vec<Case>>(include_str!("component_kinds.yaml"))? {
        let object = case.object.clone().unwrap_or_else(|| hosted::cluster("it", &json!({})));
        if object["apiVersion"] == other_version {
            continue;
        }
        let (start, url) = (objects.ensure(&object).await?, format!("/api/v1/components/{}", case.component));
        let read = || {
            objects.get(
                Kind::of(&object),
                text(&object["metadata"]["namespace"]),
                text(&object["metadata"]["name"]),
            )
        };
        let save = async |body: Value| {
            berth.patch(&format!("{url}/placement"), &patched(body, &json!({"confirmRollout": true}))).await
        };

        let saved = save(json!({"tolerations": [toleration("added")]})).await?;
        assert_eq!((saved.outcomes().len(), &saved.body["warnings"]), (1, &json!([])), "{url}");
        let (stored, view) = (read().await?, berth.get(&url).await?);
        assert_eq!(
            (items(&view.body["parts"]).len(), view.header("etag")),
            (case.lists.len(), saved.header("etag")),
            "{url}"
        );
        for (pointer, built_in) in &case.lists {
            assert_eq!(
                case.keys(&stored, pointer)?,
                [built_in.clone(), vec!["added".to_owned()]].concat(),
                "{url} {pointer}"
            );
        }
        // The CRD's strict check shows that the selector has the right shape.
        let selected = save(selector("a")).await?;
        let takes_selector = items(&view.body["parts"]).iter().any(|part| part["noSelector"].is_null());
        assert_eq!(selected.status, if takes_selector { 200 } else { 422 }, "{url}: {}", selected.body);
        save(json!({"tolerations": [], "nodeSelector": {}})).await?.outcomes();
        assert_eq!(content(read().await?), content(start), "{url}");
        tested.insert(text(&view.body["kind"]).to_owned());
    }
    assert_eq!(tested, ComponentKind::all().iter().map(|it| it.name().to_owned()).collect());

    let listed = Berth::run(&sandbox, &["components", "-o", "json"]).await?;
    let listed: Value = serde_json::from_str(&listed.out)?;
    assert_eq!(
        items(&listed["components"]).iter().map(|it| text(&it["kind"]).to_owned()).collect::<BTreeSet<_>>(),
        tested
    );
    Ok(())
}
