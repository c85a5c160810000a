//! The placement that puts pods on one group of nodes.

use std::collections::BTreeSet;

use k8s_openapi::api::core::v1::{Taint, Toleration};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Fleet, NodeGroup, fleet::ROLE, is_incidental, tolerates};
use crate::{
    config::{Config, Labels},
    objects::Demand,
};

impl Fleet {
    /// The smallest selector and tolerations for `group`. The `present` tolerations all stay.
    pub fn pick(&self, group: &NodeGroup, present: &[Value]) -> Config {
        let covers = |tolerations: &[Value], taint: &Taint| {
            tolerations
                .iter()
                .filter_map(|it| Toleration::deserialize(it).ok())
                .any(|it| tolerates(&it, taint))
        };
        let mut tolerations = present.to_vec();
        tolerations.extend(group.taints.iter().filter(|taint| !covers(present, taint)).map(toleration_of));
        let others = self.groups.iter().filter(|other| !std::ptr::eq(*other, group));
        let others: Vec<(&NodeGroup, bool)> = others
            .map(|other| (other, other.taints.iter().all(|taint| covers(&tolerations, taint))))
            .collect();
        let mut config = Config::default();
        config.0.insert("nodeSelector".to_owned(), json!(selector(group, &others)));
        config.0.insert("tolerations".to_owned(), tolerations.into());
        config
    }

    /// The other groups that the placement from [`Self::pick`] allows too, since no label tells them apart.
    pub fn also_picked(&self, group: &NodeGroup, for_vms: bool) -> Vec<&NodeGroup> {
        let demand = Demand::default().configured(&self.pick(group, &[]));
        let others = self.groups.iter().filter(|other| !std::ptr::eq(*other, group));
        others.filter(|other| demand.fits_in(other) && (!for_vms || other.runs_vms())).collect()
    }

    /// Where an admin would most likely want a pod, if that is plain. `names` are those of its
    /// namespace or its hosted cluster, which labels often echo.
    pub fn suggested_group(&self, demand: &Demand, names: &[&str]) -> Option<&NodeGroup> {
        let placeable = Demand {
            selector: demand
                .selector
                .iter()
                .filter(|(key, _)| is_incidental(key))
                .map(|(key, value)| (key.clone(), value.clone()))
                .collect(),
            refusal: None,
            ..demand.clone()
        };
        let has_own_selector = placeable.selector.len() < demand.selector.len();
        let rank = |group: &NodeGroup| {
            let has_role = |role: &str| group.labels.contains_key(&format!("{ROLE}{role}"));
            let is_open =
                placeable.shares(group).iter().any(|share| share.obstacles.iter().all(|it| it.is_taint()));
            let kind = match () {
                () if !group.is_in_service() || !is_open => return None,
                () if has_own_selector && demand.selects(group) => 0,
                () if group.gpus != demand.wants_gpus() => return None,
                () if group
                    .traits
                    .iter()
                    .any(|(key, value)| names.iter().any(|name| echoes(key, value, name))) =>
                {
                    1
                }
                () if has_role("master") || has_role("control-plane") => return None,
                () if has_role("infra") => 2,
                () if group.taints.is_empty() => 3,
                () => return None,
            };
            Some((kind, group.traits.len()))
        };
        self.groups
            .iter()
            .filter_map(|group| Some((rank(group)?, group)))
            .min_by_key(|(rank, _)| *rank)
            .map(|(_, group)| group)
    }
}

/// As `example.com/tenant=a` does "tenant-a", and `ocs.example.com/openshift-storage` does "openshift-storage".
fn echoes(key: &str, value: &str, name: &str) -> bool {
    let word = key.rsplit('/').next().unwrap_or(key);
    [word, value, &format!("{word}-{value}")].contains(&name)
}

pub(crate) fn toleration_of(taint: &Taint) -> Value {
    match taint.value.as_deref().unwrap_or_default() {
        "" => json!({"key": taint.key, "operator": "Exists", "effect": taint.effect}),
        value => json!({"key": taint.key, "operator": "Equal", "value": value, "effect": taint.effect}),
    }
}

/// `others` come with whether their taints are tolerated. There is a label even where taints alone
/// leave no other node, since a toleration doesn't keep pods off a worker that is added later.
fn selector(group: &NodeGroup, others: &[(&NodeGroup, bool)]) -> Labels {
    let leaks = |labels: &BTreeSet<(&String, &String)>| {
        let matching = others.iter().filter(|(other, _)| {
            labels
                .iter()
                .all(|(key, value)| other.labels.get(*key) == Some(value) || other.varying.contains(*key))
        });
        matching.fold((0, 0), |(open, all), (other, tolerated)| {
            (open + usize::from(*tolerated) * other.nodes.len(), all + other.nodes.len())
        })
    };
    let mut chosen = BTreeSet::new();
    loop {
        let with = |label| chosen.iter().copied().chain([label]).collect::<BTreeSet<_>>();
        let candidates =
            group.labels.iter().filter(|(key, _)| group.traits.is_empty() || group.traits.contains_key(*key));
        let best = candidates
            .min_by_key(|label| (is_incidental(label.0), leaks(&with(*label)), !label.0.starts_with(ROLE)));
        match best {
            Some(label)
                if leaks(&with(label)).0 < leaks(&chosen).0
                    || (chosen.is_empty() && !is_incidental(label.0)) =>
            {
                chosen.insert(label)
            }
            _ => break,
        };
    }
    // A later label can make an earlier one needless.
    for label in chosen.clone() {
        let mut fewer = chosen.clone();
        fewer.remove(&label);
        if !fewer.is_empty() && leaks(&fewer).0 == leaks(&chosen).0 {
            chosen = fewer;
        }
    }
    chosen.into_iter().map(|(key, value)| (key.clone(), value.clone())).collect()
}
