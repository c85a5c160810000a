//! The dialogs that create, edit and delete a policy.

mod editor;
mod inputs;

use leptos::prelude::*;
use serde::Deserialize;
use shared::{
    api::{ChangedKind, Fix, PolicyList, PolicyView, State, Undo},
    config::Config,
    policy::Spec,
};

use editor::PolicyEditor;

use super::{
    form::Form,
    save_form::SaveForm,
    saving::Saving,
    subject::{Baseline, Subject},
};
use crate::{api::Patch, ui::Radio};

#[derive(Clone, PartialEq)]
pub enum PolicyDialog {
    /// With a name and a spec to fill in.
    Create(String, Box<Spec>),
    /// With a save to go back from.
    Edit(Option<Box<Undo>>),
    /// With tolerations to add.
    Fix(Config),
    Delete,
}

#[derive(Clone, Deserialize)]
#[serde(untagged)]
pub enum Stored {
    All(PolicyList),
    One(Box<PolicyView>),
}

impl Form for PolicyDialog {
    type View = Stored;

    fn fixing(fix: Fix) -> Option<Self> {
        Some(Self::Fix(fix.filled()))
    }

    fn undoing(undo: Undo) -> Option<Self> {
        Some(match (&undo.from.policy, &undo.to.policy) {
            (None, Some(spec)) => Self::Create(undo.name, spec.clone()),
            (_, None) => Self::Delete,
            _ => Self::Edit(Some(undo.into())),
        })
    }

    fn kind(&self) -> ChangedKind {
        ChangedKind::SubscriptionPolicy
    }

    fn title(&self) -> String {
        match self {
            Self::Create(..) => "Create policy",
            Self::Edit(None) | Self::Fix(_) => "Edit policy",
            Self::Edit(Some(_)) => "Undo the save",
            Self::Delete => "Delete policy?",
        }
        .to_owned()
    }

    fn creates(&self) -> bool {
        matches!(self, Self::Create(..))
    }

    fn baseline(view: &Stored) -> Baseline {
        match view {
            Stored::All(_) => Baseline::default(),
            Stored::One(view) => Baseline {
                settings: State::of_policy(view.spec.clone()),
                etag: view.etag.clone(),
                ..Baseline::default()
            },
        }
    }

    fn show(self, subject: Subject, view: Stored) -> AnyView {
        match (self, view) {
            (Self::Create(name, spec), Stored::All(list)) => {
                view! { <PolicyEditor subject name spec=*spec list=Some(list) undo=None /> }.into_any()
            }
            (Self::Edit(undo), Stored::One(view)) => {
                view! { <PolicyEditor subject name=view.summary.name spec=view.spec list=None undo /> }
                    .into_any()
            }
            (Self::Fix(fields), Stored::One(view)) => {
                let config = view.spec.config.overlaid(&view.spec.config.tolerations_kept_in(&fields));
                let spec = Spec { config, ..view.spec };
                view! { <PolicyEditor subject name=view.summary.name spec list=None undo=None /> }.into_any()
            }
            _ => view! { <DeleteForm subject /> }.into_any(),
        }
    }
}

#[component]
fn DeleteForm(subject: Subject) -> impl IntoView {
    let retract = RwSignal::new(true);
    let saving = Saving::new(subject, Signal::derive(move || Some(Patch::deletion(retract.get()))));
    let choice = move |label: &'static str, description: &'static str, value: bool| {
        view! { <Radio group="retract" label description checked=Signal::derive(move || retract.get() == value) on_pick=move || retract.set(value) /> }
    };
    view! {
        <SaveForm saving>
            <fieldset class="stack-sm">
                <legend>"What the policy has given to operators"</legend>
                {choice("Remove it from them first", "Each Subscription returns to what it was. Its pods restart, and may find no node.", true)}
                {choice("Leave it in place", "No pod moves. The entries stay as orphans, to keep or drop on each Subscription tab.", false)}
            </fieldset>
        </SaveForm>
    }
}
