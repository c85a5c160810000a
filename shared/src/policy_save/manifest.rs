//! A policy as a request or a file gives it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    config::Labels,
    objects::SubscriptionPolicy,
    policy::{Policy, RETRACT, Spec},
    text,
    validate::{FieldError, names},
    write::ChangedKind,
};

/// A SubscriptionPolicy. `apiVersion` and `kind` may be left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "PolicyManifest")]
pub struct Manifest {
    pub metadata: Metadata,
    pub spec: Spec,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(rename = "PolicyMetadata")]
pub struct Metadata {
    /// It may be left out where the route has it.
    pub name: String,
    /// They are added to those that are stored.
    #[serde(skip_serializing_if = "Labels::is_empty")]
    pub labels: Labels,
    #[serde(skip_serializing_if = "Labels::is_empty")]
    pub annotations: Labels,
    /// Where it is given, the stored policy must have it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resource_version: Option<String>,
}

impl Manifest {
    pub fn new(name: &str, spec: Spec) -> Self {
        Self { metadata: Metadata { name: name.to_owned(), ..Metadata::default() }, spec }
    }

    pub fn parse(body: &Value) -> Result<Self, Vec<FieldError>> {
        let mut errors = envelope_errors(body);
        errors.extend(body.get("spec").is_none().then(|| FieldError::new("spec", "A policy needs a spec.")));
        let metadata = Option::<Metadata>::deserialize(&body["metadata"]).map(Option::unwrap_or_default);
        errors.extend(
            metadata
                .as_ref()
                .err()
                .map(|error| FieldError::new("metadata", format!("This has the wrong form: {error}."))),
        );
        match (metadata, Spec::parse(&body["spec"])) {
            (Ok(mut metadata), Ok(spec)) if errors.is_empty() => {
                metadata.name = metadata.name.trim().to_lowercase();
                Ok(Self { metadata, spec })
            }
            (_, spec) => Err([errors, spec.err().unwrap_or_default()].concat()),
        }
    }

    /// The same, for one that has to name itself.
    pub fn parse_named(body: &Value) -> Result<Self, Vec<FieldError>> {
        let manifest = Self::parse(body)?;
        names::object_name(&manifest.metadata.name)
            .map_err(|error| vec![FieldError::new("metadata.name", error)])?;
        Ok(manifest)
    }

    /// As it would be stored in the place of `stored`. Saving a policy ends its retraction.
    pub(super) fn over(&self, stored: &SubscriptionPolicy) -> SubscriptionPolicy {
        let mut policy = stored.clone();
        if Spec::parse(&stored.spec).as_ref() != Ok(&self.spec) || stored.metadata.uid.is_none() {
            policy.spec = json!(self.spec);
        }
        policy.metadata.annotations.get_or_insert_default().remove(RETRACT);
        policy.metadata.annotations.get_or_insert_default().extend(self.metadata.annotations.clone());
        policy.metadata.labels.get_or_insert_default().extend(self.metadata.labels.clone());
        policy
    }

    /// `uid` is that of the stored policy with its name, if there is one.
    pub fn policy(&self, uid: &str) -> Policy {
        Policy {
            name: self.metadata.name.clone(),
            uid: uid.to_owned(),
            ..Policy::of(&self.over(&SubscriptionPolicy::default()))
        }
    }

    /// The whole object, for Git.
    pub fn object(&self) -> Value {
        let kind = ChangedKind::SubscriptionPolicy;
        json!({"apiVersion": kind.api_version(), "kind": kind, "metadata": self.metadata, "spec": self.spec})
    }
}

/// Of all that is around the spec.
pub(super) fn envelope_errors(body: &Value) -> Vec<FieldError> {
    let kind = ChangedKind::SubscriptionPolicy;
    let fault = |(name, value): (&String, &Value)| {
        let wanted = match name.as_str() {
            "metadata" | "spec" | "status" => return None,
            "apiVersion" => kind.api_version().to_owned(),
            "kind" => kind.to_string(),
            _ => return Some(FieldError::new(name, "Unknown field. A policy's fields go under spec.")),
        };
        let is_right = value.as_str().and_then(|typed| text::recognise(typed, &[&wanted])).is_some();
        (!is_right).then(|| FieldError::new(name, format!("Write {wanted}.")))
    };
    body.as_object().into_iter().flatten().filter_map(fault).collect()
}
