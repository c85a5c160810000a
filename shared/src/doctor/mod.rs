//! Everything that is down, stuck or misplaced, with the cause and the fix.

mod catalogs;
mod causes;
mod cluster;
mod component_fixes;
mod components;
mod config;
mod coverage;
mod finding;
mod node_index;
mod operators;
mod placement;
mod policies;
mod pools;
mod unschedulable;
mod what_if;
mod what_if_fixes;
mod wording;

use std::cmp::Reverse;

pub use crate::health::Survey;
use crate::{api::Overview, health::Judge};
use finding::finding;
use node_index::NodeIndex;
use operators::NamespaceOperators;
pub use what_if::what_if;

/// No fix says yet that the user may make it.
pub fn overview(survey: &Survey) -> Overview {
    let (judge, mut node_index) = (Judge::new(survey), NodeIndex::new(survey.fleet.as_ref()));
    let mut findings = cluster::findings(survey);
    for (namespace, snapshot) in &survey.snapshots {
        let operators = NamespaceOperators::new(&judge, namespace, snapshot);
        operators.count_pods_in(&mut node_index);
        findings.extend(placement::findings(&operators, &node_index));
        findings.extend(config::findings(&operators));
        causes::add_findings(&operators, &judge, &mut findings);
    }
    findings.extend(policies::findings(survey));
    findings.extend(pools::findings(survey, &mut node_index));
    findings.extend(components::findings(survey, &mut node_index));
    catalogs::add_fixes(survey, &node_index, &mut findings);
    findings.extend(unschedulable::findings(survey, &node_index, &findings));
    findings.sort_by_cached_key(|it| (Reverse(it.severity), it.kind, it.about.clone()));
    Overview {
        policy_fix: policies::fix(survey, &findings),
        findings,
        groups: node_index.into_usage(),
        ..coverage::of(survey)
    }
}
