//! Applying an export with kubectl gives the same objects as saving.

use std::fs;

use anyhow::Result;
use reqwest::Method;
use sandbox::{
    Kind, OlmOptions, Sandbox, User, hosted,
    kinds::{NODE_POOL, OPERATOR_GROUP, SUBSCRIPTION},
    text,
};
use serde_json::{Value, json};

use crate::support::*;

const FORMS: [&str; 3] = ["manifests", "kustomize", "commands"];

/// What a user can have written, by name.
async fn written(sandbox: &Sandbox, kind: Kind<'_>, namespace: &str) -> Result<Vec<Value>> {
    let part = |it: Value| {
        let metadata = &it["metadata"];
        json!({"apiVersion": kind.api_version, "kind": kind.name, "spec": it["spec"], "metadata": {"name": metadata["name"], "namespace": namespace, "annotations": metadata["annotations"], "labels": metadata["labels"]}})
    };
    Ok(sandbox
        .objects
        .list(kind, namespace)
        .await?
        .into_iter()
        .map(|it| shared::json::without_nulls(&part(it)))
        .collect())
}

async fn replace(sandbox: &Sandbox, objects: &[Value]) -> Result<()> {
    fs::write(
        sandbox.control_plane.file("base.json"),
        json!({"apiVersion": "v1", "kind": "List", "items": objects}).to_string(),
    )?;
    shell(sandbox, "oc replace -f base.json").await.map(drop)
}

/// Saves `body`, and checks each form of its export against that. Kustomize has only the first object.
async fn check(
    sandbox: &Sandbox,
    berth: &Berth,
    (kind, namespace): (Kind<'_>, &str),
    url: &str,
    body: Value,
) -> Result<()> {
    let before = written(sandbox, kind, namespace).await?;
    let export = berth.patch(&format!("{url}?dryRun=true&export=true"), &body).await?.body["export"].take();
    berth.patch(url, &body).await?.outcomes();
    let saved = written(sandbox, kind, namespace).await?;
    assert_ne!(saved, before);
    for form in FORMS {
        let count = if form == "kustomize" { 1 } else { saved.len() };
        replace(sandbox, &before).await?;
        // Git has only these.
        replace(sandbox, &before[..count]).await?;
        let content = text(&export[form]);
        fs::write(sandbox.control_plane.file("manifests.yaml"), content)?;
        fs::write(
            sandbox.control_plane.file("kustomization.yaml"),
            format!("resources: [base.json]\n{content}"),
        )?;
        let script = match form {
            "manifests" => "oc replace -f manifests.yaml",
            "kustomize" => "oc kustomize . | oc replace -f -",
            _ => content,
        };
        if content.starts_with("# No patch") {
            assert!(content.contains("U+007F") && body.to_string().contains('\u{7f}'), "{content}");
            continue;
        }
        shell(sandbox, script).await?;
        assert_eq!(written(sandbox, kind, namespace).await?[..count], saved[..count], "{content}");
        assert!(form != "kustomize" || !content.contains("uid"), "{content}");
    }
    Ok(())
}

#[tokio::test]
async fn each_form_gives_what_saving_does_whatever_the_values() -> Result<()> {
    let sandbox = Sandbox::inert().await?;
    let space = Space::with(&sandbox.objects, "one", "a>b").await?;
    let berth = Berth::api(&sandbox, User::Admin).await?;
    let values = [
        "it's \"$(false)\" `false` $HOME \\ !",
        "a\n  b\nEOF\n",
        " é\t",
        "yes",
        "n",
        "on",
        "0755",
        "1e3",
        "1_000",
        "1:30",
        "null",
        "~",
        "2026-01-01",
        "=",
        "<<",
        "- a: #b",
        "a\u{2028}b\r\u{1b}",
        "last\n\n",
    ];
    let env: Vec<Value> = values
        .iter()
        .enumerate()
        .map(|(at, value)| json!({"name": format!("V{at}"), "value": value}))
        .collect();
    let (subscriptions, url) = ((SUBSCRIPTION, "one"), space.url("a", "/config"));
    let first = json!({"env": env, "nodeSelector": {"y": "true", "role": ""}, "annotations": {"on": "no"}, "propagate": ["env", "nodeSelector"]});
    check(&sandbox, &berth, subscriptions, &url, first).await?;
    check(
        &sandbox,
        &berth,
        subscriptions,
        &url,
        json!({"env": [], "nodeSelector": {"zone": "a"}, "propagate": []}),
    )
    .await?;

    for value in ["ends in a newline\n", "a\u{7f}b\u{85}c", "a\n\u{7f}\u{85}\n"] {
        check(&sandbox, &berth, subscriptions, &url, json!({"env": [{"name": "A", "value": value}]})).await?;
    }

    sandbox.install_hypershift_crds(false).await?;
    hosted::create(&sandbox.objects, "a", &json!({})).await?;
    let (pools, url) = ((NODE_POOL, hosted::NAMESPACE), pool_url("a", "/placement"));
    check(&sandbox, &berth, pools, &url, tenant_placement("a")).await?;
    check(&sandbox, &berth, pools, &url, json!({"tolerations": [], "confirmRollout": true})).await
}

#[tokio::test]
async fn an_exported_install_creates_what_installing_does() -> Result<()> {
    let sandbox = Sandbox::live(OlmOptions::default()).await?;
    let berth = Berth::api(&sandbox, User::Admin).await?;
    let body = json!({
        "package": {"name": "tablestore", "catalog": "community-operators", "catalogNamespace": "openshift-marketplace"},
        "mode": "OwnNamespace", "createNamespace": true, "config": {"env": [{"name": "A", "value": "it's 100% \\n"}]}, "propagate": ["env"],
    });
    let mut results = Vec::new();
    for (namespace, query) in
        [("saved", ""), ("manifests", "?dryRun=true&export=true"), ("commands", "?dryRun=true&export=true")]
    {
        let reply = Reply::to(
            berth
                .request(Method::POST, &format!("/api/v1/namespaces/{namespace}/subscriptions{query}"))
                .json(&body),
        )
        .await?;
        let content = text(&reply.body["export"][namespace]);
        fs::write(sandbox.control_plane.file("manifests.yaml"), content)?;
        shell(&sandbox, if namespace == "manifests" { "oc create -f manifests.yaml" } else { content })
            .await?;
        let group = written(&sandbox, OPERATOR_GROUP, namespace).await?.remove(0)["spec"].take();
        results.push(
            json!([group, written(&sandbox, SUBSCRIPTION, namespace).await?])
                .to_string()
                .replace(namespace, "it"),
        );
    }
    assert_eq!(results[1..], [results[0].clone(), results[0].clone()]);
    Ok(())
}

#[tokio::test]
async fn manifests_can_be_replaced_while_the_controller_runs() -> Result<()> {
    let sandbox = Sandbox::inert().await?;
    let space =
        Space::with(&sandbox.objects, "one", &(0..10).map(|at| format!("a>c{at} ")).collect::<String>())
            .await?;
    let berth = Berth::with_controller(&sandbox).await?;
    berth.line_after("the controller is watching").await?;
    for zone in ["x", "y"] {
        let reply = berth
            .patch(&space.url("a", "/config?dryRun=true&export=true"), &passed_on(selector(zone)))
            .await?;
        fs::write(sandbox.control_plane.file("manifests.yaml"), text(&reply.body["export"]["manifests"]))?;
        shell(&sandbox, "oc replace -f manifests.yaml").await?;
        assert_eq!(space.config("c9").await?, selector(zone));
    }
    assert_eq!(writes_by_berth(&sandbox)?, [""; 0], "the controller undid nothing meanwhile");
    Ok(())
}
