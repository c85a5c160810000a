use std::process::ExitCode;

use super::output::plain;
use crate::usecases::Error;

pub const CODES: &str = "Exit codes: 0 done, 1 findings or saved in part, 2 invalid input, 3 not confirmed, 4 failed, 5 --wait ran out";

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
    /// The pods did not run in time. Any change was saved.
    TimedOut = 5,
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadInput(pub String);

impl Exit {
    /// Says what went wrong.
    pub fn report(error: &anyhow::Error) -> Self {
        eprintln!("berth: {error:#}");
        match error.downcast_ref() {
            Some(Error::Invalid(errors)) => {
                errors
                    .iter()
                    .for_each(|error| eprintln!("  {}: {}", plain(&error.field), plain(&error.message)));
                Self::Invalid
            }
            Some(Error::Unconfirmed(_) | Error::PlanChanged) => Self::Unconfirmed,
            None if error.is::<BadInput>() => Self::Invalid,
            _ => Self::Failed,
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}
