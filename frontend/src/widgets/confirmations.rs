//! Agreeing to what a preview says needs it.

use leptos::{ev::KeyboardEvent, prelude::*};
use shared::api::{Confirmation, Tone};

use crate::ui::{Alert, Checkbox};

/// A tick holds for one confirmation's exact words, so another plan asks again.
#[derive(Clone, Copy)]
pub struct Confirmations {
    needed: Memo<Vec<Confirmation>>,
    agreed: RwSignal<Vec<Confirmation>>,
}

impl Confirmations {
    pub fn new(needed: impl Fn() -> Vec<Confirmation> + Send + Sync + 'static) -> Self {
        Self { needed: Memo::new(move |_| needed()), agreed: RwSignal::default() }
    }

    pub fn is_empty(self) -> bool {
        self.needed.read().is_empty()
    }

    pub fn are_given(self) -> bool {
        self.needed.read().iter().all(|it| self.agreed.read().contains(it))
    }

    pub fn view(self) -> impl IntoView {
        let alert = move |confirmation: Confirmation| {
            let (Confirmation { effect, consent }, own) =
                (confirmation.clone(), StoredValue::new(confirmation));
            let checked = Signal::derive(move || self.agreed.read().contains(&own.read_value()));
            let on_change = move |on: bool| {
                self.agreed.update(|all| {
                    all.retain(|it| *it != *own.read_value());
                    all.extend(on.then(|| own.get_value()));
                })
            };
            view! { <Alert tone=Tone::Warning title=effect><Checkbox label=consent checked on_change /></Alert> }
        };
        move || self.needed.get().into_iter().map(alert).collect_view()
    }
}

/// Keeps Enter in a field from pressing the form's button.
pub fn ignore_enter(event: &KeyboardEvent) {
    if event.key() == "Enter"
        && ["INPUT", "SELECT"].contains(&event_target::<web_sys::Element>(event).tag_name().as_str())
    {
        event.prevent_default();
    }
}
