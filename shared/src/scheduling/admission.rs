//! The node selector that OpenShift's admission adds to every pod in a namespace.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::config::Labels;

/// In order of precedence: OpenShift's own plugin stands back where the first is set.
const ANNOTATIONS: [&str; 2] = ["scheduler.alpha.kubernetes.io/node-selector", "openshift.io/node-selector"];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Admission {
    #[default]
    Kubernetes,
    /// `None` stands for what the user may not read.
    OpenShift { annotations: Option<Labels>, default_selector: Option<String> },
}

impl Admission {
    /// For a namespace with these annotations.
    pub fn in_namespace(&self, annotations: Option<&Labels>) -> Self {
        let Self::OpenShift { default_selector, .. } = self else { return Self::Kubernetes };
        let mut annotations = annotations.cloned();
        annotations.iter_mut().for_each(|all| all.retain(|key, _| ANNOTATIONS.contains(&key.as_str())));
        Self::OpenShift { annotations, default_selector: default_selector.clone() }
    }

    /// An empty annotation counts: it is how a namespace turns the default off.
    fn selector(&self) -> Option<&str> {
        let Self::OpenShift { annotations, default_selector } = self else { return Some("") };
        let annotations = annotations.as_ref()?;
        ANNOTATIONS
            .iter()
            .find_map(|key| annotations.get(*key))
            .or(default_selector.as_ref())
            .map(String::as_str)
    }

    pub fn imposed(&self) -> Labels {
        let pairs = self.selector().unwrap_or_default().split(',').filter_map(|pair| pair.split_once('='));
        pairs.map(|(key, value)| (key.trim().to_owned(), value.trim().to_owned())).collect()
    }

    pub fn caveat(&self) -> Option<&'static str> {
        self.selector().is_none().then_some(
            "On OpenShift the namespace, or the cluster's Scheduler, can add a node selector. You may not read it, so it isn't counted.",
        )
    }
}
