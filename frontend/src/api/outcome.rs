//! Finding out whether a write was made, where its reply doesn't say.

use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use shared::api::Problem;

use super::Reply;

const SENDS: usize = 3;
const PAUSE_MILLIS: u32 = 1000;

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    Idle,
    Sending,
    ReadingBack,
}

/// A form's write. It lasts as long as the form does.
#[derive(Clone, Copy, Default)]
pub struct Writing {
    phase: RwSignal<Phase>,
}

impl Writing {
    pub fn is_busy(self) -> bool {
        self.phase.get() != Phase::Idle
    }

    pub fn is_reading_back(self) -> bool {
        self.phase.get() == Phase::ReadingBack
    }

    pub fn is_form_open(self) -> bool {
        !self.phase.is_disposed()
    }

    /// `read_back` gives `None` where the write is not there. It may be on its way still, so it is then sent
    /// again, which every write allows. A problem says whether the outcome stays unknown.
    pub(super) async fn run<T>(
        self,
        write: impl AsyncFn() -> Reply<T>,
        read_back: impl AsyncFn() -> Reply<Option<T>>,
    ) -> Reply<T> {
        self.phase.try_set(Phase::Sending);
        let (mut was_lost, mut sends) = (false, 0);
        let outcome = loop {
            sends += 1;
            let problem = match write().await {
                Ok(done) => break Ok(done),
                Err(problem) => problem,
            };
            was_lost |= problem.outcome_unknown;
            // A browser repeats a request whose connection broke, and these are the answers to a repeat.
            if !was_lost && !matches!(problem.status, 404 | 409 | 412) {
                break Err(problem);
            }
            match self.read_until_answered(was_lost, &read_back).await {
                Some(done) => break Ok(done),
                None if problem.outcome_unknown && sends < SENDS && self.is_form_open() => {}
                None => break Err(Problem { outcome_unknown: was_lost, ..problem }),
            }
        };
        self.phase.try_set(Phase::Idle);
        outcome
    }

    async fn read_until_answered<T>(
        self,
        was_lost: bool,
        read_back: &impl AsyncFn() -> Reply<Option<T>>,
    ) -> Option<T> {
        self.phase.try_set(if was_lost { Phase::ReadingBack } else { Phase::Sending });
        loop {
            match read_back().await {
                Err(problem) if !problem.is_lasting() && was_lost && self.is_form_open() => {
                    TimeoutFuture::new(PAUSE_MILLIS).await
                }
                found => return found.ok().flatten(),
            }
        }
    }
}
