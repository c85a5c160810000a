//! The dialogs that edit a Subscription.

mod config;
mod fixed;
mod updates;

use leptos::prelude::*;
use shared::{
    api::{ChangedKind, Edit, Fix, InheritanceEdit, SubscriptionView, Undo},
    config::Entry,
    editors::Section,
};

use config::ConfigForm;
use fixed::FixedForm;
use updates::{ApprovalForm, ChannelForm};

use super::{
    form::Form,
    subject::{Baseline, Subject},
};

#[derive(Clone, PartialEq)]
pub enum SubscriptionDialog {
    /// With a fix to fill in.
    Config(Vec<Section>, Option<Fix>),
    Channel,
    Approval,
    Inherit(bool),
    Keep(Entry),
    Drop(Entry),
    Undo(Box<Undo>),
}

impl SubscriptionDialog {
    pub fn of(section: Section) -> Self {
        Self::Config(vec![section], None)
    }
}

impl Form for SubscriptionDialog {
    type View = SubscriptionView;

    fn fixing(fix: Fix) -> Option<Self> {
        Some(Self::Config(Section::for_fields(&fix.fields), Some(fix)))
    }

    fn undoing(undo: Undo) -> Option<Self> {
        Some(Self::Undo(undo.into()))
    }

    fn kind(&self) -> ChangedKind {
        ChangedKind::Subscription
    }

    fn title(&self) -> String {
        match self {
            Self::Config(sections, _) if sections.len() == 1 => {
                return format!("Edit {}", sections[0].title().to_lowercase());
            }
            Self::Config(sections, _) if !sections.iter().all(|it| it.decides_nodes()) => "Edit config",
            Self::Config(..) => "Edit placement",
            Self::Channel => "Change Subscription update channel",
            Self::Approval => "Change update approval strategy",
            Self::Inherit(true) => "Inherit again",
            Self::Inherit(false) => "Stop inheriting",
            Self::Keep(_) => "Keep orphaned entry",
            Self::Drop(_) => "Drop orphaned entry",
            Self::Undo(_) => "Undo the save",
        }
        .to_owned()
    }

    fn is_wide(&self) -> bool {
        matches!(self, Self::Config(..) | Self::Undo(_))
    }

    fn baseline(view: &SubscriptionView) -> Baseline {
        Baseline {
            settings: view.settings(),
            propagate: view.passed_on(),
            etag: view.etag.clone(),
            updates_etag: view.updates.etag.clone(),
        }
    }

    fn show(self, subject: Subject, view: SubscriptionView) -> AnyView {
        let nothing = InheritanceEdit::default();
        let fixed = |edit, explanation| view! { <FixedForm subject edit explanation /> }.into_any();
        let inheritance = |edit, explanation| fixed(Edit::Inheritance(edit), explanation);
        match self {
            Self::Config(sections, fix) => view! { <ConfigForm subject view sections fix undo=None /> }.into_any(),
            Self::Undo(undo) => match undo.edit_beside_config() {
                Some(edit @ Edit::Updates(_)) => fixed(edit, "This goes back to the earlier setting. OLM doesn't undo an upgrade that has begun."),
                Some(edit) => fixed(edit, "This goes back to the earlier setting."),
                None => view! { <ConfigForm subject view sections=Section::for_undo(&undo) fix=None undo=Some(*undo) /> }.into_any(),
            },
            Self::Channel => view! { <ChannelForm subject updates=view.updates /> }.into_any(),
            Self::Approval => view! { <ApprovalForm subject updates=view.updates /> }.into_any(),
            Self::Inherit(true) => inheritance(
                InheritanceEdit { inherit: Some(true), ..nothing },
                "It will take what its parents and policies give it, and pass its parents' entries through to the operators that it depends on.",
            ),
            Self::Inherit(false) => inheritance(
                InheritanceEdit { inherit: Some(false), ..nothing },
                "It will give back what it inherited, and pass nothing through. Its pods may then find no node.",
            ),
            Self::Keep(entry) => inheritance(
                InheritanceEdit { keep: vec![entry], ..nothing },
                "The entry becomes this Subscription's own. No pod moves.",
            ),
            Self::Drop(entry) => inheritance(
                InheritanceEdit { drop: vec![entry], ..nothing },
                "The entry is removed. Its pods may then find no node.",
            ),
        }
    }
}
