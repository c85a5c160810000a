//! Asking the server about what is being typed.

use gloo_timers::future::TimeoutFuture;
use leptos::{prelude::*, task::spawn_local_scoped_with_cancellation};

/// The pause in typing after which the question is sent.
const PAUSE_MILLIS: u32 = 200;

/// The answer to a question that keeps changing.
pub struct Debounced<Q: Send + Sync + 'static, A> {
    question: Memo<Option<Q>>,
    last: RwSignal<Option<(Q, A)>>,
    again: Trigger,
}

impl<Q: Send + Sync, A> Clone for Debounced<Q, A> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Q: Send + Sync, A> Copy for Debounced<Q, A> {}

impl<Q: Clone + PartialEq + Send + Sync + 'static, A: Clone + Send + Sync + 'static> Debounced<Q, A> {
    /// Nothing is asked while `question` is `None`.
    pub fn new<F: Future<Output = A> + 'static>(
        question: impl Fn() -> Option<Q> + Send + Sync + 'static,
        ask: impl Fn(Q) -> F + 'static,
    ) -> Self {
        let debounced = Self {
            question: Memo::new(move |_| question()),
            last: RwSignal::new(None),
            again: Trigger::new(),
        };
        // Running the effect again cancels the request before, so a late reply can't win.
        Effect::new(move || {
            debounced.again.track();
            if let Some(question) = debounced.question.get() {
                let answer = ask(question.clone());
                spawn_local_scoped_with_cancellation(async move {
                    TimeoutFuture::new(PAUSE_MILLIS).await;
                    let answer = answer.await;
                    debounced.last.try_set(Some((question, answer)));
                });
            }
        });
        debounced
    }

    /// The last answer, which may be to an earlier question.
    pub fn last(self) -> Option<A> {
        self.last.get().map(|(_, answer)| answer)
    }

    /// The answer to the question as it stands.
    pub fn current(self) -> Option<A> {
        self.last
            .get()
            .filter(|(asked, _)| Some(asked) == self.question.read().as_ref())
            .map(|(_, answer)| answer)
    }

    pub fn ask_again(self) {
        self.last.set(None);
        self.again.notify();
    }
}
