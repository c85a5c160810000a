//! From an edit of a pool's placement to its one patch.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{JSON_PATCH, PlacementEdit, Rendered, Template, rewrite::meanings};
use crate::{
    config::{Config, Entry, Field, Part},
    json::{canonical, merge_patch, without_nulls},
    objects::{HostedCluster, NodePool, Object},
    text,
    validate::{self, FieldError, tolerance_warning},
    write::{self, Change, ChangedKind, State},
};

#[derive(Clone, Debug)]
pub struct PoolSave {
    /// The merge patch and its line in the report; `None` where the VMs would be the same.
    pub write: Option<(Value, Change)>,
    pub template: Template,
    pub effective: Config,
    pub warnings: Vec<String>,
}

/// Covers what a save can write, so that neither status nor scaling makes one stale.
pub fn etag(pool: &NodePool) -> String {
    write::etag(&json!([pool.uid(), Template::of(pool, None).writable()]))
}

/// Whether VMs with either would be scheduled alike.
pub fn same_placement(a: &Config, b: &Config) -> bool {
    let meaning = |it: &Config| {
        (
            meanings(it.values(Part::Tolerations)),
            it.node_selector(),
            it.get(Field::Affinity.name()).map(canonical),
        )
    };
    meaning(a) == meaning(b)
}

fn refusal(field: &str) -> impl Fn(String) -> Vec<FieldError> {
    move |cause| {
        vec![FieldError::new(
            field,
            format!("{cause} Berth leaves the annotation as it is; edit it by hand."),
        )]
    }
}

/// `natively` is whether the cluster's CRD has a field for tolerations.
pub fn plan(
    pool: &NodePool,
    cluster: Option<&HostedCluster>,
    edit: &PlacementEdit,
    natively: bool,
) -> Result<PoolSave, Vec<FieldError>> {
    if !pool.is_kubevirt() {
        return Err(vec![FieldError::new("platform", pool.why_not_editable())]);
    }
    let stored = Template::of(pool, cluster);
    let before = stored.render().map_err(refusal("annotation"))?;
    let (template, after, effective) = stored.edited(edit, natively)?;
    let mut warnings = warnings(&after);
    warnings.extend(tolerance_warning(&after.own.entries_missing_from(&before.own)));

    let is_idle = before.effective.as_ref().is_ok_and(|was| same_placement(was, &effective));
    if is_idle && !same_placement(&before.own, &after.own) {
        warnings.push(
            "The VMs would get the same placement as now, so nothing is written and no node is replaced."
                .to_owned(),
        );
    }
    warnings.extend(crate::gitops::warning(pool).filter(|_| !is_idle));
    let write = (!is_idle).then(|| {
        let mut patch = merge_patch(&stored.writable(), &template.writable());
        patch["metadata"]["resourceVersion"] = pool.resource_version().into();
        (patch, write::change(ChangedKind::NodePool, pool, pool.name(), before.state(), after.state()))
    });
    Ok(PoolSave { write, template, effective, warnings })
}

impl NodePool {
    pub fn why_not_editable(&self) -> String {
        format!(
            "The platform is {}, whose machines don't run on this cluster's nodes. Only KubeVirt pools can be placed.",
            self.spec.platform.kind
        )
    }
}

impl Template {
    /// The template after `edit`, how it renders, and the placement that its VMs get.
    pub fn edited(
        &self,
        edit: &PlacementEdit,
        natively: bool,
    ) -> Result<(Self, Rendered, Config), Vec<FieldError>> {
        let before = self.render().map_err(refusal("annotation"))?;
        let errors = validate::edit(&edit.fields, &before.own, &BTreeSet::new());
        if !errors.is_empty() {
            return Err(errors);
        }
        let given = |field: Field| edit.fields.0.contains_key(field.name());
        let mut template = self.clone();
        if given(Field::NodeSelector) {
            template.node_selector = edit.fields.node_selector();
            template
                .render()
                .map_err(|fault| format!("With this selector: {fault}"))
                .map_err(refusal(Field::NodeSelector.name()))?;
        }
        let wanted: Vec<Value> = edit.fields.values(Part::Tolerations).iter().map(without_nulls).collect();
        if given(Field::Tolerations)
            && (natively || meanings(&wanted) != meanings(before.own.values(Part::Tolerations)))
        {
            template =
                template.with_tolerations(&wanted, natively).map_err(refusal(Field::Tolerations.name()))?;
        }
        match edit.isolate.filter(|isolate| *isolate != before.isolate) {
            Some(_) if self.infra_id.is_empty() => {
                return Err(vec![FieldError::new(
                    "isolate",
                    "This needs the HostedCluster's infraID, and it has none yet.",
                )]);
            }
            Some(isolate) => template = template.with_isolation(isolate).map_err(refusal("isolate"))?,
            None => {}
        }
        let after = template.render().map_err(refusal("annotation"))?;
        let effective =
            after.effective.clone().map_err(|fault| vec![FieldError::new("annotation", fault)])?;
        Ok((template, after, effective))
    }

    fn writable(&self) -> Value {
        let machine =
            Config::placement_in(&json!({"nodeSelector": self.node_selector, "tolerations": self.native}));
        let annotations = without_nulls(&json!({JSON_PATCH: self.pool_patch}));
        json!({"metadata": {"annotations": annotations}, "spec": {"platform": {"kubevirt": machine}}})
    }
}

impl Rendered {
    pub fn state(&self) -> State {
        State { config: self.own.clone(), isolate: Some(self.isolate), ..State::default() }
    }
}

/// What is odd about a pool's placement.
pub fn warnings(rendered: &Rendered) -> Vec<String> {
    let mut warnings = rendered.mistakes.clone();
    let Ok(effective) = &rendered.effective else { return warnings };
    let describe = |part, value: &Value| Entry { part, value: value.clone() }.text();
    let selector = effective.node_selector();
    if selector.is_empty()
        && effective.values(Part::NodeAffinity).is_empty()
        && !effective.values(Part::Tolerations).is_empty()
    {
        warnings.push("A toleration permits a node and doesn't choose it. Without a node selector, VMs can also land on any untainted node.".to_owned());
    }
    if selector != rendered.own.node_selector() {
        let result = if selector.is_empty() {
            "none".to_owned()
        } else {
            describe(Part::NodeSelector, &json!(selector))
        };
        warnings.push(format!("The patch annotation overrides the node selector. VMs get: {result}."));
    }
    if !rendered.hidden.is_empty() {
        let hidden = text::list(rendered.hidden.iter().map(|it| describe(Part::Tolerations, it)));
        warnings
            .push(format!("The pool's patch annotation hides the HostedCluster's toleration of {hidden}."));
    }
    warnings
}
