//! A pool's plan and errors in the shape of earlier releases.
#![allow(deprecated)]

use serde_json::Value;

use super::{Edited, NATIVE_FIELD, PlacementEdit, Rendered, Template, plan_edit};
use crate::{
    config::Config,
    objects::{HostedCluster, NodePool},
    validate::FieldError,
    write::{Attempt, Change, Plan},
};

#[deprecated = "use write::Plan"]
#[derive(Clone, Debug)]
pub struct PoolSave {
    pub write: Option<(Value, Change)>,
    pub template: Template,
    pub effective: Config,
    pub warnings: Vec<String>,
}

#[deprecated = "use plan_edit"]
pub fn plan(
    pool: &NodePool,
    cluster: Option<&HostedCluster>,
    edit: &PlacementEdit,
    natively: bool,
) -> Result<PoolSave, Vec<FieldError>> {
    let unknown_fields = (!natively).then(|| NATIVE_FIELD.to_owned()).into_iter().collect();
    let Plan { mut writes, mut warnings, .. } =
        plan_edit(pool, cluster, edit, &Attempt { unknown_fields, ..Attempt::default() })?;
    warnings.retain(|warning| warning != super::EXTERNAL);
    let Edited { template, effective, .. } = Template::of(pool, cluster).edit(edit, natively)?;
    Ok(PoolSave {
        write: writes.pop().map(|it| (it.body().clone(), it.change)),
        template,
        effective,
        warnings,
    })
}

impl Template {
    #[deprecated = "use evaluate"]
    pub fn render(&self) -> Result<Rendered, String> {
        self.evaluate().map_err(|error| error.to_string())
    }

    #[deprecated = "use edit"]
    pub fn edited(
        &self,
        edit: &PlacementEdit,
        natively: bool,
    ) -> Result<(Self, Rendered, Config), Vec<FieldError>> {
        let Edited { template, after, effective, .. } = self.edit(edit, natively)?;
        Ok((template, after, effective))
    }
}
