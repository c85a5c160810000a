//! The sample cluster's storage, virtualization, router, monitoring and catalog.

use anyhow::Result;
use serde_json::{Value, json};

use crate::{Objects, from_yaml, objects::namespace};

pub async fn sample(objects: &Objects) -> Result<()> {
    let all: Vec<Value> = from_yaml(include_str!("../data/components.yaml"))?;
    for name in all.iter().map(namespace).chain(["openshift-ingress"]) {
        objects.ensure(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})).await?;
    }
    for object in &all {
        objects.ensure(object).await?;
    }
    Ok(())
}

/// The kinds that have no stand-in, and that the demo therefore lacks.
pub async fn install_remaining_crds(objects: &Objects) -> Result<()> {
    crate::crds::install(objects, "more-components", false).await
}
