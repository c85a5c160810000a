//! The course of a save: preview, save, and what to do when either is refused.

use leptos::{prelude::*, task::spawn_local};
use shared::api::{Edit, Report, SubscriptionView};

use crate::{
    api::{self, Reply},
    settled::Settled,
};

/// What a dialog edits.
#[derive(Clone, Copy)]
pub struct Subject {
    /// The Subscription as it was when editing began.
    pub base: RwSignal<SubscriptionView>,
    pub on_saved: Callback<Report>,
    pub on_close: Callback<()>,
}

#[derive(Clone, Copy)]
pub struct Saving {
    subject: Subject,
    /// `None` while the form has errors.
    edit: Memo<Option<Edit>>,
    /// Answers `None` where the edit is stale.
    preview: Settled<Edit, Option<Reply<Report>>>,
    pub busy: RwSignal<bool>,
    /// The last save, where it failed in whole or in part.
    pub setback: RwSignal<Option<Reply<Report>>>,
    /// The Subscription as somebody else has left it.
    pub newer: RwSignal<Option<SubscriptionView>>,
}

impl Saving {
    pub fn new(subject: Subject, edit: Signal<Option<Edit>>) -> Self {
        let (edit, newer) = (Memo::new(move |_| edit.get()), RwSignal::new(None));
        let preview = Settled::new(
            move || edit.get().filter(|_| newer.read().is_none()),
            move |edit: Edit| async move { send(subject, newer, &edit, true).await },
        );
        Self { subject, edit, preview, busy: RwSignal::new(false), setback: RwSignal::new(None), newer }
    }

    pub fn has_errors(self) -> bool {
        self.edit.read().is_none()
    }

    /// The last preview, which may be for an earlier edit.
    pub fn preview(self) -> Option<Reply<Report>> {
        self.preview.last().flatten()
    }

    pub fn is_preview_current(self) -> bool {
        self.preview.current().is_some()
    }

    /// Only what has been previewed can be saved.
    pub fn is_ready(self) -> bool {
        let has_changes =
            self.preview().is_some_and(|reply| reply.is_ok_and(|report| !report.changes.is_empty()));
        has_changes && self.is_preview_current() && !self.busy.get() && self.newer.read().is_none()
    }

    pub fn preview_again(self) {
        self.preview.ask_again();
    }

    pub fn save(self) {
        let Some(edit) = self.edit.get_untracked() else { return };
        self.busy.set(true);
        self.setback.set(None);
        spawn_local(async move {
            let reply = send(self.subject, self.newer, &edit, false).await;
            // The dialog may have been closed meanwhile.
            let open = self.busy.try_set(false).is_none();
            match reply {
                Some(Ok(report)) if !open || report.failures().next().is_none() => {
                    self.subject.on_saved.try_run(report);
                }
                Some(reply) if open => {
                    self.setback.set(Some(reply));
                    self.preview_again();
                }
                _ => {}
            }
        });
    }

    /// Goes on from the other person's version.
    pub fn accept_newer(self) {
        let newer = self.newer.write().take();
        if let Some(newer) = newer {
            self.subject.base.set(newer);
            self.preview.ask_again();
        }
    }
}

/// `None` where the edit is stale, and `newer` says how.
async fn send(
    subject: Subject,
    newer: RwSignal<Option<SubscriptionView>>,
    edit: &Edit,
    dry_run: bool,
) -> Option<Reply<Report>> {
    let base = subject.base;
    let (url, etag) = base.try_with_untracked(|base| {
        (api::subscription(&base.namespace, &base.name), base.etag_for(edit).to_owned())
    })?;
    match api::save(&url, edit, &etag, dry_run).await {
        Ok((report, etag)) => {
            if !dry_run {
                base.try_update_untracked(|base| base.set_etag_for(edit, etag));
            }
            Some(Ok(report))
        }
        Err(problem) if problem.is_stale() => match api::get(&url).await {
            Ok(view) => {
                newer.try_set(Some(view));
                None
            }
            Err(problem) => Some(Err(problem)),
        },
        Err(problem) => Some(Err(problem)),
    }
}
