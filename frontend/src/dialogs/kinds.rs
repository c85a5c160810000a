//! The kinds of object that have dialogs.

use leptos::prelude::*;
use shared::api::{ChangedKind, Fix, Undo};
use wasm_split_helpers::wasm_split;

use super::{
    ComponentDialog, NodePoolDialog, PolicyDialog, SubscriptionDialog, UnpackJobsDialog,
    form::{self, Form, Opened},
};
use crate::lazy::{Loaded, once_loaded};

/// Declares [`Dialog`] from each [`ChangedKind`] with its [`Form`].
macro_rules! kinds {
    ($($kind:ident => $form:ty),*) => {
        #[derive(Clone, PartialEq)]
        pub enum Dialog {
            $($kind($form)),*
        }

        $(impl From<$form> for Dialog {
            fn from(form: $form) -> Self {
                Self::$kind(form)
            }
        })*

        impl Dialog {
            /// `None` for a kind that has no dialog.
            pub fn fixing(fix: Fix) -> Option<Self> {
                match fix.kind {
                    $(ChangedKind::$kind { .. } => <$form>::fixing(fix).map(Into::into),)*
                    _ => None,
                }
            }

            pub fn undoing(undo: Undo) -> Option<Self> {
                match undo.kind {
                    $(ChangedKind::$kind { .. } => <$form>::undoing(undo).map(Into::into),)*
                    _ => None,
                }
            }

            pub(super) fn heading(&self) -> Heading {
                match self {
                    $(Self::$kind(form) => Heading { kind: form.kind(), title: form.title(), is_wide: form.is_wide(), creates: form.creates() }),*
                }
            }
        }

        fn body((dialog, opened): (Dialog, Opened)) -> AnyView {
            match dialog {
                $(Dialog::$kind(form) => form::body(form, opened)),*
            }
        }
    };
}

kinds!(
    Subscription => SubscriptionDialog,
    NodePool => NodePoolDialog,
    SubscriptionPolicy => PolicyDialog,
    Component => ComponentDialog,
    Job => UnpackJobsDialog
);

/// What the frame shows while the form is being downloaded.
pub(super) struct Heading {
    pub kind: ChangedKind,
    pub title: String,
    pub is_wide: bool,
    pub creates: bool,
}

pub(super) fn lazy_body(dialog: Dialog, opened: Opened) -> AnyView {
    type Body = fn((Dialog, Opened)) -> AnyView;

    #[wasm_split(forms, fallible)]
    fn dialog_body() -> Loaded<Body> {
        Ok(body)
    }
    once_loaded(Box::pin(dialog_body()), (dialog, opened))
}
