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
    Conflict {
        /// An earlier try of the same call got no answer, so the other writer may be Berth itself.
        after_retry: bool,
    },
    /// By the schema or by admission.
    #[error("{message}")]
    Refused {
        message: String,
        /// The paths of fields that the cluster's CRD lacks.
        unknown_fields: Vec<String>,
    },
    #[error("{0}")]
    Failed(String),
}

impl ClusterError {
    pub const CONFLICT: Self = Self::Conflict { after_retry: false };

    /// Whether a write that ended so may have been made, or may be yet.
    pub fn leaves_outcome_open(&self) -> bool {
        matches!(self, Self::Unreachable(_) | Self::Failed(_) | Self::Conflict { after_retry: true })
    }

    pub(super) fn unreadable(cause: impl Error) -> Self {
        Self::Failed(format!("The cluster's answer can't be read: {cause}"))
    }

    pub(super) fn refused(message: impl Into<String>) -> Self {
        Self::Refused { message: message.into(), unknown_fields: Vec::new() }
    }
}

impl From<kube::Error> for ClusterError {
    fn from(error: kube::Error) -> Self {
        match error {
            kube::Error::Api(status) => match status.code {
                401 => Self::Unauthenticated,
                403 => Self::Forbidden(status.message),
                404 => Self::NotFound(status.message),
                409 => Self::CONFLICT,
                400 | 413 | 422 => match status.message.rsplit_once("strict decoding error: ") {
                    // What comes before is the whole object, values and all.
                    Some((_, cause)) => Self::Refused {
                        message: format!("This cluster's CRD would drop part of it: {cause}."),
                        unknown_fields: cause
                            .split("unknown field \"")
                            .skip(1)
                            .filter_map(|rest| Some(rest.split_once('"')?.0.to_owned()))
                            .collect(),
                    },
                    None => Self::refused(status.message),
                },
                code => Self::Failed(format!("The cluster answered {code}: {}", status.message.trim())),
            },
            kube::Error::Auth(_) => Self::Unauthenticated,
            kube::Error::SerdeError(error) => Self::unreadable(error),
            other => Self::Unreachable(root_cause(&other)),
        }
    }
}

/// Such as "Connection refused".
pub fn root_cause(error: &(dyn Error + 'static)) -> String {
    let causes = std::iter::successors(Some(error), |error| (*error).source());
    let cause = causes.last().map(ToString::to_string).unwrap_or_default();
    cause.split(" (os error").next().unwrap_or_default().to_owned()
}
