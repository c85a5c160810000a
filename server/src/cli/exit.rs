use std::process::ExitCode;

use crate::usecases::Error;

/// A command's exit code.
#[derive(Clone, Copy, PartialEq)]
pub enum Exit {
    Done = 0,
    /// There are findings, or a save was made only in part.
    Faults = 1,
    /// As for a wrong flag.
    Invalid = 2,
    Unconfirmed = 3,
    /// The cluster can't be reached or used, or refused.
    Failed = 4,
}

impl Exit {
    /// Says what went wrong.
    pub fn report(error: &anyhow::Error) -> Self {
        eprintln!("berth: {error:#}");
        match error.downcast_ref() {
            Some(Error::Invalid(errors)) => {
                errors.iter().for_each(|error| eprintln!("  {}: {}", error.field, error.message));
                Self::Invalid
            }
            Some(Error::Unconfirmed(_)) => Self::Unconfirmed,
            _ => Self::Failed,
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}
