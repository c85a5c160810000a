//! Whether a pod has a node before and after a change. Thousands of workloads ask only a few different things.

use std::{collections::HashMap, sync::Arc};

use super::WorkloadSurvey;
use crate::{objects::Demand, quantity::Amounts, scheduling::Fleet};

#[derive(Clone, Debug)]
pub(super) enum Verdict {
    Fits,
    /// With what the pod asks once admitted, and why the nearest nodes can't take it.
    LosesLastNode(Arc<Demand>, String),
    HasNoNodeEitherWay(Arc<Demand>, String),
}

pub(super) struct FitCache<'a> {
    cluster: &'a WorkloadSurvey,
    after: &'a Fleet,
    /// What every node has. A request up to that tells no two workloads apart.
    least: Amounts,
    by_content: HashMap<String, Verdict>,
    /// Neighbouring bare pods share their demand, and are too many to serialise one by one.
    last: Option<(String, Arc<Demand>, Verdict)>,
}

impl<'a> FitCache<'a> {
    pub fn new(cluster: &'a WorkloadSurvey, after: &'a Fleet) -> Self {
        let groups = &cluster.fleet.groups;
        let mut least = groups.first().map(|it| it.least.clone()).unwrap_or_default();
        for (name, amount) in &mut least {
            *amount = groups
                .iter()
                .map(|it| it.least.get(name).copied().unwrap_or_default())
                .fold(*amount, f64::min);
        }
        Self { cluster, after, least, by_content: HashMap::new(), last: None }
    }

    pub fn verdict(&mut self, namespace: &str, demand: &Arc<Demand>) -> Verdict {
        if let Some((_, _, verdict)) =
            self.last.as_ref().filter(|it| it.0 == namespace && Arc::ptr_eq(&it.1, demand))
        {
            return verdict.clone();
        }
        let (admission, mut scarce) = (self.cluster.survey.admission_in(namespace), demand.requests());
        // Admission treats a pod without these apart.
        let has_requests = ["cpu", "memory"].map(|name| scarce.get(name).is_some_and(|it| *it > 0.0));
        scarce.retain(|name, amount| *amount > self.least.get(name).copied().unwrap_or_default());
        let Demand { selector, tolerations, affinity, occupied, .. } = &**demand;
        let content = (&admission, selector, tolerations, affinity, occupied, scarce, has_requests);
        let verdict =
            self.by_content.entry(serde_json::to_string(&content).unwrap_or_default()).or_insert_with(|| {
                let admitted = admission.applied_to(Demand::clone(demand));
                if admitted.fits_any(self.after) {
                    return Verdict::Fits;
                }
                let reason =
                    admitted.nearest_miss(self.after).unwrap_or_else(|| "No node is left.".to_owned());
                match admitted.fits_any(&self.cluster.fleet) {
                    true => Verdict::LosesLastNode(admitted.into(), reason),
                    false => Verdict::HasNoNodeEitherWay(admitted.into(), reason),
                }
            });
        self.last = Some((namespace.to_owned(), demand.clone(), verdict.clone()));
        verdict.clone()
    }
}
