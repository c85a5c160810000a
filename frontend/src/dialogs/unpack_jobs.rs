//! "Retry the Job", for OLM's unpack Jobs.

use leptos::prelude::*;
use shared::api::{ChangedKind, Fix, StuckJobs};

use super::{
    form::Form,
    save_form::SaveForm,
    saving::Saving,
    subject::{Baseline, Subject},
};
use crate::api::Patch;

#[derive(Clone, PartialEq)]
pub struct UnpackJobsDialog;

impl Form for UnpackJobsDialog {
    type View = StuckJobs;

    fn fixing(_: Fix) -> Option<Self> {
        Some(Self)
    }

    fn kind(&self) -> ChangedKind {
        ChangedKind::Job
    }

    fn title(&self) -> String {
        "Retry the unpack Jobs".to_owned()
    }

    fn baseline(_: &StuckJobs) -> Baseline {
        Baseline { etag: "*".to_owned(), ..Baseline::default() }
    }

    fn show(self, subject: Subject, stuck: StuckJobs) -> AnyView {
        let saving = Saving::new(subject, Signal::stored(Some(Patch::deletion(false))));
        let words = match stuck.names.is_empty() {
            true => "No unpack Job here has failed or is unschedulable any more.",
            false => {
                "OLM makes an unpack Job again once it is deleted, and the new pod gets the namespace's default tolerations. This deletes only the Jobs that have failed, or that are unschedulable."
            }
        };
        view! { <SaveForm saving><p>{words}</p></SaveForm> }.into_any()
    }
}
