//! A cluster's policies, with all that it takes to apply them.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{Mode, RETRACT, Spec};
use crate::{
    config::Labels,
    objects::{Namespace, Object, Subscription, SubscriptionPolicy},
    scheduling::{Admission, Fleet},
    text,
    validate::FieldError,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Policy {
    pub name: String,
    /// Empty for one that is yet to be created.
    pub uid: String,
    pub spec: Result<Spec, Vec<FieldError>>,
    pub is_retracting: bool,
}

impl Policy {
    pub fn of(stored: &SubscriptionPolicy) -> Self {
        Self {
            name: stored.name().to_owned(),
            uid: stored.uid().to_owned(),
            spec: Spec::parse(&stored.spec),
            is_retracting: stored
                .annotation(RETRACT)
                .is_some_and(|it| text::recognise(it, &["true"]).is_some()),
        }
    }

    /// Its spec, where it is valid and writes to the Subscriptions that it matches.
    pub fn applied(&self) -> Option<&Spec> {
        self.spec.as_ref().ok().filter(|spec| spec.mode == Mode::Apply && !self.is_retracting)
    }

    pub fn only_reports(&self) -> bool {
        !self.is_retracting && self.spec.as_ref().is_ok_and(|spec| spec.mode == Mode::Report)
    }

    /// Why it is invalid, with the fields.
    pub fn fault(&self) -> Option<String> {
        let errors = self.spec.as_ref().err()?;
        Some(
            errors
                .iter()
                .take(5)
                .map(|it| format!("{}: {}", it.field, it.message))
                .collect::<Vec<_>>()
                .join(" "),
        )
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NamespaceMeta {
    pub labels: Labels,
    pub annotations: Labels,
}

/// By default nothing is known, and so nothing that a policy gave is taken away.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Policies {
    /// `None` where they can't be listed.
    pub all: Option<Vec<Policy>>,
    /// The names of those that are stored, and can't be read.
    pub unreadable: Vec<String>,
    pub namespaces: Arc<BTreeMap<String, NamespaceMeta>>,
    /// `None` where the nodes can't be listed.
    pub fleet: Option<Arc<Fleet>>,
    pub admission: Admission,
}

impl Policies {
    /// One that is being deleted counts as gone.
    pub fn new(stored: &[Arc<SubscriptionPolicy>]) -> Self {
        let all = stored.iter().filter(|it| !it.is_being_deleted()).map(|it| Policy::of(it));
        Self { all: Some(all.collect()), ..Self::default() }
    }

    pub fn in_namespaces(self, namespaces: &[Arc<Namespace>]) -> Self {
        let meta = |it: &Arc<Namespace>| {
            let [labels, annotations] =
                [&it.metadata.labels, &it.metadata.annotations].map(|it| it.clone().unwrap_or_default());
            (it.name().to_owned(), NamespaceMeta { labels, annotations })
        };
        Self { namespaces: Arc::new(namespaces.iter().map(meta).collect()), ..self }
    }

    pub fn list(&self) -> &[Policy] {
        self.all.as_deref().unwrap_or_default()
    }

    pub fn find(&self, name: &str) -> Option<&Policy> {
        self.list().iter().find(|it| it.name == name)
    }

    /// With `policy` in the place of any that has its name.
    pub fn with(&self, policy: Policy) -> Self {
        let mut policies = self.without(&policy.name);
        policies.all.get_or_insert_default().push(policy);
        policies
    }

    /// With `spec` saved under `name`.
    pub fn with_spec(&self, name: &str, spec: Spec) -> Self {
        let uid = self.find(name).map(|it| it.uid.clone()).unwrap_or_default();
        self.with(Policy { name: name.to_owned(), uid, spec: Ok(spec), is_retracting: false })
    }

    pub fn without(&self, name: &str) -> Self {
        let mut policies = self.clone();
        policies.all.iter_mut().for_each(|all| all.retain(|it| it.name != name));
        policies.unreadable.retain(|it| it != name);
        policies
    }

    /// As they would be with the policy `name` in `Apply` mode.
    pub fn applying(&self, name: &str) -> Self {
        let mut policies = self.clone();
        let named = policies.all.iter_mut().flatten().filter(|it| it.name == name);
        named.flat_map(|it| &mut it.spec).for_each(|spec| spec.mode = Mode::Apply);
        policies
    }

    /// With a namespace that is yet to be created. The API server labels each with its name.
    pub fn with_namespace(mut self, name: &str, mut meta: NamespaceMeta) -> Self {
        meta.labels.insert("kubernetes.io/metadata.name".to_owned(), name.to_owned());
        Arc::make_mut(&mut self.namespaces).insert(name.to_owned(), meta);
        self
    }

    /// Without the other namespaces, for a browser to hold.
    pub fn within(&self, namespace: &str) -> Self {
        let own = self.namespaces.get_key_value(namespace).map(|(name, meta)| (name.clone(), meta.clone()));
        Self { namespaces: Arc::new(own.into_iter().collect()), ..self.clone() }
    }

    /// Whether any plan could differ from one under `other`, leaving aside what single namespaces have.
    pub fn differs_everywhere(&self, other: &Self) -> bool {
        (&self.all, &self.unreadable, &self.fleet, &self.admission)
            != (&other.all, &other.unreadable, &other.fleet, &other.admission)
    }

    /// `None` where the namespace's labels would decide, and are not known.
    pub fn matches(&self, spec: &Spec, subscription: &Subscription) -> Option<bool> {
        self.matches_package(spec, subscription.namespace(), &subscription.spec.package)
    }

    pub fn matches_package(&self, spec: &Spec, namespace: &str, package: &str) -> Option<bool> {
        spec.matches(namespace, self.namespaces.get(namespace).map(|it| &it.labels), package)
    }

    pub fn admission_in(&self, namespace: &str) -> Admission {
        self.admission.in_namespace(self.namespaces.get(namespace).map(|it| &it.annotations))
    }

    /// The nodes, where they and all that admission adds to the namespace's pods are known.
    pub fn fleet_for(&self, namespace: &str) -> Option<&Fleet> {
        self.fleet
            .as_deref()
            .filter(|_| self.namespaces.contains_key(namespace) && self.knows_default_selector())
    }

    /// The kinds that checking a policy takes, and that could not be listed.
    pub fn unseen(&self) -> Vec<&'static str> {
        let kinds = [
            (self.all.is_none(), "SubscriptionPolicies"),
            (self.fleet.is_none(), "Nodes"),
            (self.namespaces.is_empty(), "Namespaces"),
            (!self.knows_default_selector(), "Schedulers"),
        ];
        kinds.into_iter().filter(|(is_unseen, _)| *is_unseen).map(|(_, kind)| kind).collect()
    }

    fn knows_default_selector(&self) -> bool {
        !matches!(self.admission, Admission::OpenShift { default_selector: None, .. })
    }
}
