//! What admission makes of every pod in a namespace: OpenShift's node selector, and the default and
//! allowed tolerations of PodTolerationRestriction.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::restriction::{self, ALLOWED_TOLERATIONS, DEFAULT_TOLERATIONS};
use crate::{config::Labels, objects::Demand};

/// In order of precedence: OpenShift's own plugin stands back where the first is set.
const SELECTORS: [&str; 2] = ["scheduler.alpha.kubernetes.io/node-selector", "openshift.io/node-selector"];
const TOLERATIONS: [&str; 2] = [DEFAULT_TOLERATIONS, ALLOWED_TOLERATIONS];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Admission {
    #[default]
    Kubernetes,
    /// `None` stands for what the user may not read.
    OpenShift { annotations: Option<Labels>, default_selector: Option<String> },
    /// Kubernetes, in a namespace that has default or allowed tolerations.
    Annotated { annotations: Labels },
}

impl Admission {
    /// For a namespace with these annotations.
    pub fn in_namespace(&self, annotations: Option<&Labels>) -> Self {
        let only = |keys: &[&str]| {
            let mut annotations = annotations?.clone();
            annotations.retain(|key, _| keys.contains(&key.as_str()));
            Some(annotations)
        };
        match self {
            Self::OpenShift { default_selector, .. } => Self::OpenShift {
                annotations: only(&[SELECTORS, TOLERATIONS].concat()),
                default_selector: default_selector.clone(),
            },
            _ => only(&TOLERATIONS)
                .filter(|it| !it.is_empty())
                .map_or(Self::Kubernetes, |annotations| Self::Annotated { annotations }),
        }
    }

    /// An empty annotation counts: it is how a namespace turns the default off.
    fn selector(&self) -> Option<&str> {
        let Self::OpenShift { annotations, default_selector } = self else { return Some("") };
        let annotations = annotations.as_ref()?;
        SELECTORS
            .iter()
            .find_map(|key| annotations.get(*key))
            .or(default_selector.as_ref())
            .map(String::as_str)
    }

    pub fn imposed(&self) -> Labels {
        let pairs = self.selector().unwrap_or_default().split(',').filter_map(|pair| pair.split_once('='));
        pairs.map(|(key, value)| (key.trim().to_owned(), value.trim().to_owned())).collect()
    }

    /// What a pod asks of a node once it is admitted.
    pub fn applied_to(&self, mut demand: Demand) -> Demand {
        demand.imposed = self.imposed();
        if let Self::OpenShift { annotations: Some(annotations), .. } | Self::Annotated { annotations } = self
        {
            demand.refusal = restriction::admit(&mut demand, annotations).err();
        }
        demand
    }

    pub fn caveat(&self) -> Option<&'static str> {
        match self {
            Self::Annotated { .. } => Some("The namespace's default and allowed tolerations are counted. They hold only where the API server has PodTolerationRestriction on."),
            _ => self.selector().is_none().then_some(
                "On OpenShift the namespace, or the cluster's Scheduler, can add a node selector. You may not read it, so it isn't counted.",
            ),
        }
    }
}
