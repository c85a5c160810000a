use std::error::Error;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ClusterError {
    #[error("Berth can't reach the cluster: {0}.")]
    Unreachable(String),
    #[error("The cluster does not accept the credentials, which may have expired. Log in again.")]
    Unauthenticated,
    #[error("This cluster has no Operator Lifecycle Manager (OLM), so it has no Subscriptions to show.")]
    NoOlm,
    #[error("This cluster has no HyperShift, so it has no hosted clusters or NodePools.")]
    NoHyperShift,
    #[error("{0}")]
    Forbidden(String),
    #[error("{0}")]
    NotFound(String),
    #[error("Somebody else keeps changing it. Try again.")]
    Conflict,
    /// By the schema or by admission.
    #[error("{0}")]
    Refused(String),
    #[error("{0}")]
    Failed(String),
}

impl ClusterError {
    /// Whether a write was refused because the cluster's CRD lacks this field.
    pub fn is_lack_of(&self, field: &str) -> bool {
        matches!(self, Self::Refused(cause) if cause.contains(&format!("unknown field \"{field}\"")))
    }
}

impl From<kube::Error> for ClusterError {
    fn from(error: kube::Error) -> Self {
        match error {
            kube::Error::Api(status) => match status.code {
                401 => Self::Unauthenticated,
                403 => Self::Forbidden(status.message),
                404 => Self::NotFound(status.message),
                409 => Self::Conflict,
                400 | 413 | 422 => {
                    Self::Refused(match status.message.rsplit_once("strict decoding error: ") {
                        // What comes before is the whole object, values and all.
                        Some((_, cause)) => format!("This cluster's CRD would drop part of it: {cause}."),
                        None => status.message,
                    })
                }
                code => Self::Failed(format!("The cluster answered {code}: {}", status.message.trim())),
            },
            kube::Error::Auth(_) => Self::Unauthenticated,
            kube::Error::SerdeError(error) => {
                Self::Failed(format!("The cluster's answer can't be read: {error}"))
            }
            other => {
                let causes = std::iter::successors(Some(&other as &dyn Error), |error| (*error).source());
                let cause = causes.last().map(ToString::to_string).unwrap_or_default();
                Self::Unreachable(cause.split(" (os error").next().unwrap_or_default().to_owned())
            }
        }
    }
}
