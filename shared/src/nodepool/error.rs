//! Why a pool's placement can't be read, or can't be edited.

use super::JSON_PATCH;
use crate::{
    text::quote,
    validate::{FieldError, MOST_ENTRIES},
};

pub(super) const DEEPEST_PATH: usize = 64;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("The {kind}'s annotation {JSON_PATCH} {fault}.")]
pub struct AnnotationError {
    /// Of the object that has the annotation.
    pub kind: &'static str,
    pub fault: PatchError,
}

impl AnnotationError {
    /// Whether it is only Berth that can't follow the annotation, which may be valid.
    pub fn is_beyond_berth(&self) -> bool {
        use OperationError::{CopiesTooMuch, IndexTooHigh, OtherLetterCase, ReadsBeyondPlacement};
        matches!(
            self.fault,
            PatchError::Fails {
                fault: ReadsBeyondPlacement | OtherLetterCase | CopiesTooMuch | IndexTooHigh,
                ..
            } | PatchError::Malformed { fault: SyntaxError::PathTooDeep, .. }
        )
    }
}

/// Operations are numbered from 1.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum PatchError {
    #[error("is empty, which HyperShift refuses")]
    Empty,
    #[error("is not a JSON list of operations: {0}")]
    NotAList(String),
    #[error("has a fault in operation {number}: {fault}")]
    Malformed { number: usize, fault: SyntaxError },
    #[error("fails at operation {number}, on {path}: {fault}")]
    Fails { number: usize, path: String, fault: OperationError },
    #[error("gives {path} a value of the wrong type: {cause}")]
    WrongType { path: String, cause: String },
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SyntaxError {
    #[error("it is not an object")]
    NotAnObject,
    #[error("it has no \"{0}\"")]
    Lacks(&'static str),
    #[error("{} is no operation", quote(.0))]
    UnknownVerb(String),
    #[error("the path {} doesn't begin with a slash", quote(.0))]
    RelativePath(String),
    #[error("its path has more than {DEEPEST_PATH} steps")]
    PathTooDeep,
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum OperationError {
    #[error("the path doesn't exist")]
    MissingPath,
    #[error("the test fails")]
    TestFails,
    #[error("Berth can't evaluate it, since it reads more than placement")]
    ReadsBeyondPlacement,
    #[error("Berth can't evaluate a path in other letter case")]
    OtherLetterCase,
    #[error("it builds or copies more than Berth evaluates")]
    CopiesTooMuch,
    #[error("Berth evaluates no index above {MOST_ENTRIES}")]
    IndexTooHigh,
}

/// Why Berth won't rewrite the annotation.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RewriteError {
    #[error(transparent)]
    Broken(#[from] AnnotationError),
    #[error("With this selector: {0}")]
    BreaksWithSelector(AnnotationError),
    #[error("After this edit: {0}")]
    WouldBreak(AnnotationError),
    #[error("Another operation in the patch annotation sets or moves these tolerations.")]
    TolerationsSetElsewhere,
    #[error(
        "The anti-affinity term comes from the HostedCluster's annotation, or from an operation that sets more than that."
    )]
    TermSetElsewhere,
    #[error("This edit would change what operation {number} in the {kind}'s patch annotation does.")]
    ChangesOperation { kind: &'static str, number: usize },
    #[error("This edit would change what other operations in the patch annotations give.")]
    ChangesOtherResults,
}

#[derive(Clone, Debug, PartialEq)]
pub enum EditError {
    Invalid(Vec<FieldError>),
    /// `field` is the part of the edit that it stands in the way of.
    Refused {
        field: &'static str,
        cause: RewriteError,
    },
    NoInfraId,
    /// HyperShift could not decode the result, for this reason.
    Undecodable(String),
}

impl From<EditError> for Vec<FieldError> {
    fn from(error: EditError) -> Self {
        vec![match error {
            EditError::Invalid(errors) => return errors,
            EditError::Refused { field, cause } => FieldError::new(
                field,
                format!("{cause} Berth leaves the annotation as it is; edit it by hand."),
            ),
            EditError::NoInfraId => {
                FieldError::new("isolate", "This needs the HostedCluster's infraID, and it has none yet.")
            }
            EditError::Undecodable(cause) => FieldError::new("annotation", cause),
        }]
    }
}
