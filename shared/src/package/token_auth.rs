//! Clusters whose operators get short-lived cloud credentials, and so must be told which identity to take.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    config::{Config, Part},
    json::text_at,
    objects::PlatformConfig,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Cloud {
    Aws,
    Azure,
    Gcp,
}

impl Cloud {
    pub const ALL: [Self; 3] = [Self::Aws, Self::Azure, Self::Gcp];

    /// The API version, kind and plural of the objects that [`Self::of_cluster`] takes.
    pub const SETTINGS: [[&str; 3]; 3] = [
        ["operator.openshift.io/v1", "CloudCredential", "cloudcredentials"],
        ["config.openshift.io/v1", "Authentication", "authentications"],
        ["config.openshift.io/v1", "Infrastructure", "infrastructures"],
    ];

    /// `None` unless the cluster uses short-lived tokens.
    pub fn of_cluster([credential, authentication, infrastructure]: [&PlatformConfig; 3]) -> Option<Self> {
        let uses_tokens = credential.spec["credentialsMode"] == "Manual"
            && !text_at(&authentication.spec, "serviceAccountIssuer").is_empty();
        let platforms = [
            text_at(&infrastructure.status["platformStatus"], "type"),
            text_at(&infrastructure.status, "platform"),
        ];
        Self::ALL
            .into_iter()
            .find(|cloud| uses_tokens && platforms.iter().any(|it| it.eq_ignore_ascii_case(cloud.name())))
    }

    /// As in a bundle's annotation.
    pub fn name(self) -> &'static str {
        match self {
            Self::Aws => "aws",
            Self::Azure => "azure",
            Self::Gcp => "gcp",
        }
    }

    pub fn method(self) -> &'static str {
        match self {
            Self::Aws => "AWS Security Token Service",
            Self::Azure => "Microsoft Entra Workload ID",
            Self::Gcp => "Google Cloud Workload Identity",
        }
    }

    /// Each variable's name, and what it holds.
    pub fn variables(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Aws => &[("ROLEARN", "Role ARN")],
            Self::Azure => &[
                ("CLIENTID", "Client ID"),
                ("TENANTID", "Tenant ID"),
                ("SUBSCRIPTIONID", "Subscription ID"),
                ("RESOURCEGROUP", "Resource group"),
            ],
            Self::Gcp => &[
                ("PROJECT_NUMBER", "Project number"),
                ("POOL_ID", "Pool ID"),
                ("PROVIDER_ID", "Provider ID"),
                ("SERVICE_ACCOUNT_EMAIL", "Service account email"),
            ],
        }
    }

    pub fn missing_in(self, config: &Config) -> Vec<&'static str> {
        let is_set = |name: &&str| config.values(Part::Env).iter().any(|it| it["name"] == *name);
        self.variables().iter().map(|(name, _)| *name).filter(|name| !is_set(name)).collect()
    }
}
