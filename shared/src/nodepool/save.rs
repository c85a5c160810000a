//! From an edit of a pool's placement to its one patch.

use serde_json::{Value, json};

use super::{
    EXTERNAL, Edited, JSON_PATCH, NATIVE_FIELD, PlacementEdit, Rendered, Template, rewrite::meanings, rollout,
};
use crate::{
    config::{Config, Entry, Field, Part},
    json::{canonical, merge_patch, without_nulls},
    objects::{HostedCluster, NodePool, Object},
    text,
    validate::{FieldError, tolerance_warning},
    write::{self, Attempt, ChangedKind, Confirmation, Event, Plan, Request, State, Undo, Write},
};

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

/// `cluster` is the pool's HostedCluster, where that exists.
pub fn plan_edit(
    pool: &NodePool,
    cluster: Option<&HostedCluster>,
    edit: &PlacementEdit,
    attempt: &Attempt,
) -> Result<Plan, Vec<FieldError>> {
    if !pool.is_kubevirt() {
        return Err(vec![FieldError::new("platform", pool.why_not_editable())]);
    }
    let stored = Template::of(pool, cluster);
    // Few users may read CRDs, so the dry run finds out whether this one has the field.
    let Edited { template, before, after, effective } =
        stored.edit(edit, !attempt.unknown_fields.contains(NATIVE_FIELD))?;
    let mut warnings = warnings(&after);
    warnings.extend(cluster.filter(|it| it.is_external()).map(|_| EXTERNAL.to_owned()));
    warnings.extend(tolerance_warning(&after.own.entries_missing_from(&before.own)));

    if before.effective.as_ref().is_ok_and(|was| same_placement(was, &effective)) {
        warnings.extend((!same_placement(&before.own, &after.own)).then(|| {
            "The VMs would get the same placement as now, so nothing is written and no node is replaced."
                .to_owned()
        }));
        return Ok(Plan { warnings, ..Plan::default() });
    }
    warnings.extend(crate::gitops::warning(pool));
    let mut patch = merge_patch(&stored.writable(), &template.writable());
    patch["metadata"]["resourceVersion"] = pool.resource_version().into();
    let change = write::change(ChangedKind::NodePool, pool, pool.name(), before.state(), after.state());
    let rollout = rollout(pool, cluster, attempt.now);
    let event = Event::new(pool, "PlacementSaved", format!("{} {}", change.summary(), rollout.message));
    Ok(Plan {
        writes: vec![Write { change, request: Request::Patch(patch), event: Some(event) }],
        warnings,
        notes: annotation_note(&template, &before, &after).into_iter().collect(),
        unconfirmed: (rollout.replaced > 0 && !edit.confirm_rollout).then(|| rollout.message.clone()),
        confirmations: (rollout.replaced > 0)
            .then(|| Confirmation {
                effect: rollout.message.clone(),
                consent: format!("Yes, replace {}", text::count(rollout.replaced as usize, "node")),
            })
            .into_iter()
            .collect(),
        undo: Undo::new(ChangedKind::NodePool, pool, after.state(), before.state()),
        rollout: Some(rollout),
        ..Plan::default()
    })
}

/// Says what this edit puts into the patch annotation, if anything.
fn annotation_note(template: &Template, before: &Rendered, after: &Rendered) -> Option<String> {
    let adds_toleration =
        after.own.entries_missing_from(&before.own).iter().any(|it| it.part == Part::Tolerations);
    let stored = [
        (adds_toleration && template.native.is_empty(), "tolerations"),
        (after.isolate && !before.isolate, "isolation"),
    ];
    let what = text::list(stored.into_iter().filter(|(is_stored, _)| *is_stored).map(|(_, what)| what));
    (!what.is_empty()).then(|| {
        format!(
            "Berth stores the {what} in HyperShift's patch annotation, which your vendor may not support."
        )
    })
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
