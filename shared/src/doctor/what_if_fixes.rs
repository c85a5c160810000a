//! The edit that keeps a workload running through a change to its nodes. It is made first, so it must
//! leave the workload a node both before and after the change.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::{
    component_fixes::{self, choosing_nodes, moving, own_of},
    operators::{subscription_fix, to_edit},
    wording::{self, CHOOSE_NODES},
};
use crate::{
    api::{ChangedKind, Fix},
    component::{Component, ComponentKind, Part},
    config::{self, Config, Field, PLACEMENT, without},
    graph::Id,
    objects::{Demand, NodePool, Object, Subscription},
    odf,
    propagation::{Family, Inherit, Source, SourcedEntries},
    scheduling::{Fleet, is_passing, tolerates, toleration_of},
    text::shell_command,
    what_if::{Consequence, Impact, NODE_POOL, NodeChange, WorkloadSurvey},
};

const TOLERATE: &str = "Add the toleration";

/// With the command that makes it.
type Offered = (Fix, Option<String>);

pub(super) struct Fixes<'a> {
    cluster: &'a WorkloadSurvey,
    change: &'a NodeChange,
    after: &'a Fleet,
    /// Only of the namespaces that need a fix.
    families: BTreeMap<&'a str, Family<'a>>,
    /// The Subscriptions, by namespace, that have a stranded Deployment.
    stranded: BTreeSet<(&'a str, Id)>,
    /// Each component's parts that need a fix. One edit covers them all.
    parts: Vec<(&'a Component, Part<'a>)>,
}

impl<'a> Fixes<'a> {
    pub fn new(
        cluster: &'a WorkloadSurvey,
        change: &'a NodeChange,
        after: &'a Fleet,
        impacts: &[Impact<'a>],
    ) -> Self {
        let survey = &cluster.survey;
        let mut fixes = Self {
            cluster,
            change,
            after,
            families: BTreeMap::new(),
            stranded: BTreeSet::new(),
            parts: Vec::new(),
        };
        for impact in impacts.iter().filter(|it| it.unmet.is_some()) {
            let namespace = impact.workload.namespace;
            if let Some(snapshot) = survey.snapshots.get(namespace) {
                fixes
                    .families
                    .entry(namespace)
                    .or_insert_with(|| Family::under(&survey.policies, snapshot, &survey.unreadable));
            }
            match fixes.operator_of(impact) {
                Some((_, id)) => _ = fixes.stranded.insert((namespace, id)),
                None => fixes.parts.extend(survey.components.part_placing(namespace, impact.workload.name)),
            }
        }
        fixes
    }

    pub fn of(&self, impact: &Impact) -> Option<Offered> {
        let (workload, survey, unmet) = (&impact.workload, &self.cluster.survey, impact.unmet.as_deref()?);
        let fix = if let Some((family, id)) = self.operator_of(impact) {
            let (target, tolerations) =
                (self.highest_stranded(family, id), self.tolerations_for(impact, unmet));
            if let Some(offered) =
                tolerations.and_then(|it| self.for_policy(family.graph[target].subscription, &it))
            {
                return Some(offered);
            }
            let own = SourcedEntries::own_config(family.graph[target].subscription);
            let (label, fields) = self.edit(impact, unmet, &own, &[workload.namespace])?;
            let passed = if label == TOLERATE { &[Field::Tolerations] } else { PLACEMENT };
            subscription_fix(family, target, &label, fields, passed)
        } else if workload.name.kind == NODE_POOL {
            let is_it = |pool: &&NodePool| {
                (pool.namespace(), pool.name()) == (workload.namespace, workload.name.name)
            };
            let pool = survey.hosting.local_pools().find(is_it)?;
            let own = survey.hosting.template(pool).evaluate().ok()?.own;
            let (label, fields) = self.edit(impact, unmet, &own, &[&pool.spec.cluster_name, pool.name()])?;
            Fix::new(&label, ChangedKind::NodePool, pool, &own, fields)
        } else {
            let (component, part) = survey.components.part_placing(workload.namespace, workload.name)?;
            self.for_component(impact, unmet, component, part)?
        };
        let command = fix.command();
        Some((fix, command))
    }

    fn operator_of(&self, impact: &Impact) -> Option<(&Family<'a>, Id)> {
        let (workload, family) = (impact.workload.name, self.families.get(impact.workload.namespace)?);
        let graph = &family.graph;
        let has_it = |id: &Id| {
            graph[*id].csv.iter().flat_map(|csv| &csv.deployments).any(|it| it.name == workload.name)
        };
        let creates_it = |id: &Id| workload.name == odf::UX_BACKEND && odf::copies_tolerations(graph, *id);
        let id =
            graph.ids().filter(|_| workload.kind == "Deployment").find(|id| has_it(id) || creates_it(id))?;
        Some((family, id))
    }

    /// One edit of a parent that is stranded too reaches all its dependencies.
    fn highest_stranded(&self, family: &Family, id: Id) -> Id {
        let graph = &family.graph;
        let (namespace, inherits) =
            (graph[id].subscription.namespace(), Inherit::of(graph[id].subscription) == Inherit::Yes);
        let parents = graph
            .ids()
            .filter(|it| inherits && graph.descends(id, *it) && self.stranded.contains(&(namespace, *it)));
        odf::controller_of(graph, id).or(parents.max_by_key(|it| graph[*it].descendants.len())).unwrap_or(id)
    }

    /// Those for the new taints, where they are all that the workload lacks.
    fn tolerations_for(&self, impact: &Impact, unmet: &Demand) -> Option<Vec<Value>> {
        let taints = self.change.taints.iter().filter(|taint| {
            taint.effect != "PreferNoSchedule"
                && !is_passing(taint)
                && !unmet.tolerations.iter().any(|it| tolerates(it, taint))
        });
        let added = Some(taints.map(toleration_of).collect::<Vec<_>>()).filter(|all| !all.is_empty())?;
        let fixed = unmet.clone().configured(&with_tolerations(&Config::default(), &added)?);
        let is_enough = match impact.consequence {
            Consequence::Uncovered => {
                fixed.nodes_in(self.after).iter().any(|node| impact.nodes.contains(*node))
            }
            _ => fixed.fits_any(self.after),
        };
        is_enough.then_some(added)
    }

    fn works_before_and_after(&self, unmet: &Demand, fields: &Config) -> bool {
        let fixed = unmet.clone().configured(fields);
        fixed.fits_any(self.after) && fixed.fits_any(&self.cluster.fleet)
    }

    /// A label and the fields, for an object whose own config is `own`. `None` where that has the fix already.
    fn edit(
        &self,
        impact: &Impact,
        unmet: &Demand,
        own: &Config,
        names: &[&str],
    ) -> Option<(String, Config)> {
        if let Some(added) = self.tolerations_for(impact, unmet) {
            return Some((TOLERATE.to_owned(), with_tolerations(own, &added)?));
        }
        let moved = self.after.suggested_group(unmet, names).map(|group| {
            (wording::run_on(group), self.after.pick(group, own.values(config::Part::Tolerations)))
        });
        let blank = || (CHOOSE_NODES.to_owned(), to_edit(PLACEMENT.iter().map(|it| it.name())));
        Some(moved.filter(|(_, fields)| self.works_before_and_after(unmet, fields)).unwrap_or_else(blank))
    }

    /// An operator that has its tolerations from a policy gets one more there, and so do all the others.
    fn for_policy(&self, subscription: &Subscription, added: &[Value]) -> Option<Offered> {
        let entries = SourcedEntries::or_all_own(subscription);
        let sources = entries
            .inherited()
            .filter(|it| it.entry.part == config::Part::Tolerations)
            .flat_map(|it| &it.from);
        let policies =
            sources.filter_map(Source::policy).filter_map(|name| self.cluster.survey.policies.find(name));
        let (policy, spec) =
            policies.filter(|it| !it.only_reports()).find_map(|it| Some((it, it.spec.iter().next()?)))?;
        let append =
            |value: &Value| json!({"op": "add", "path": "/spec/config/tolerations/-", "value": value});
        let present = spec.config.values(config::Part::Tolerations);
        let patch: Value = without(added, present).iter().map(append).collect();
        let command = format!(
            "oc patch subscriptionpolicy {}",
            shell_command(&[&policy.name, "--type=json", "-p", &patch.to_string()])
        );
        let fields = with_tolerations(&spec.config, added).filter(|_| !present.is_empty())?;
        let fix = Fix::on(ChangedKind::SubscriptionPolicy, "", &policy.name, TOLERATE, fields);
        Some((fix, Some(command)))
    }

    fn for_component(
        &self,
        impact: &Impact,
        unmet: &Demand,
        component: &Component,
        part: Part,
    ) -> Option<Fix> {
        let id = component.id();
        let Some(added) = self.tolerations_for(impact, unmet) else {
            if impact.consequence == Consequence::Uncovered {
                return None;
            }
            let group = self.after.suggested_group(unmet, &[&id.name, &id.namespace]);
            let moved = group.and_then(|group| moving(component, &[part], self.after, group));
            return moved
                .filter(|fix| self.works_before_and_after(unmet, &fix.filled()))
                .or_else(|| choosing_nodes(component, &[part]));
        };
        let is_affected =
            |part: &Part| self.parts.iter().any(|(it, own)| it.id() == id && own.row.name == part.row.name);
        // The marketplace operator would revert an edit of a default catalog.
        let (component, parts): (_, Vec<Part>) = match component.lock() {
            Some(_) if id.kind.name() == ComponentKind::CATALOG => {
                let mut namespaces = self.cluster.survey.components.of_kind(ComponentKind::NAMESPACE);
                let namespace = namespaces.find(|it| it.id().name == id.namespace)?;
                (namespace, namespace.placement.parts().collect())
            }
            _ => (component, component.placement.parts().filter(is_affected).collect()),
        };
        component_fixes::fix(
            TOLERATE.to_owned(),
            component,
            &parts,
            with_tolerations(&own_of(&parts), &added)?,
        )
    }
}

/// The tolerations of `own`, followed by those of `added` that it lacks. `None` where it lacks none.
fn with_tolerations(own: &Config, added: &[Value]) -> Option<Config> {
    let present = own.values(config::Part::Tolerations);
    let new = Some(without(added, present)).filter(|all| !all.is_empty())?;
    Some(Config::placement_in(&json!({"tolerations": ([present, &new].concat())})))
}
