//! The course of a save: preview, save, and what to do when either is refused.

use leptos::{prelude::*, task::spawn_local};
use shared::api::Report;

use super::subject::{Baseline, Subject};

use crate::{
    api::{self, Patch, Reply},
    debounced::Debounced,
    unsaved,
};

#[derive(Clone, Copy)]
pub struct Saving {
    pub subject: Subject,
    /// `None` while the form has errors.
    pub edit: Memo<Option<Patch>>,
    /// Answers `None` where the edit is stale.
    preview: Debounced<Patch, Option<Reply<Report>>>,
    pub busy: RwSignal<bool>,
    /// The last save, where it failed in whole or in part.
    pub failure: RwSignal<Option<Reply<Report>>>,
    /// The object as somebody else has left it.
    pub newer: RwSignal<Option<Baseline>>,
}

impl Saving {
    pub fn new(subject: Subject, edit: Signal<Option<Patch>>) -> Self {
        let (edit, newer) = (Memo::new(move |_| edit.get()), RwSignal::new(None));
        let at_first = edit.get_untracked();
        unsaved::guard(move || *edit.read() != at_first);
        let preview = Debounced::new(
            move || edit.get().filter(|_| newer.read().is_none()),
            move |edit: Patch| async move { send(subject, newer, &edit, true).await },
        );
        Self { subject, edit, preview, busy: RwSignal::new(false), failure: RwSignal::new(None), newer }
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
        self.failure.set(None);
        spawn_local(async move {
            let reply = send(self.subject, self.newer, &edit, false).await;
            // The dialog may have been closed meanwhile.
            let open = self.busy.try_set(false).is_none();
            match reply {
                Some(Ok(report)) if !open || report.failures().next().is_none() => {
                    self.subject.on_saved.try_run(report);
                }
                Some(reply) if open => {
                    self.failure.set(Some(reply));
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
    newer: RwSignal<Option<Baseline>>,
    edit: &Patch,
    dry_run: bool,
) -> Option<Reply<Report>> {
    let (base, url) = (subject.base, subject.url.try_get_value()?);
    let etag = base.try_update_untracked(|base| base.etag_for(edit).clone())?;
    match api::save(&url, edit, &etag, dry_run).await {
        Ok((report, etag)) => {
            if !dry_run {
                base.try_update_untracked(|base| *base.etag_for(edit) = etag);
            }
            Some(Ok(report))
        }
        Err(problem) if problem.is_stale() => match (subject.read_again)(url).await {
            Ok(view) => {
                newer.try_set(Some(view));
                None
            }
            Err(problem) => Some(Err(problem)),
        },
        Err(problem) => Some(Err(problem)),
    }
}
