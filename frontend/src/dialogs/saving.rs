//! The course of a save: preview, save, and what to do when either is refused.

use leptos::{prelude::*, task::spawn_local};
use shared::api::{Notice, Problem, Report, Tone, Undo};

use super::subject::{Baseline, Subject};
use crate::{
    api::{self, Patch, Reply, SaveRequest, Saved, Writing},
    debounced::Debounced,
    page_alerts, unsaved,
    widgets::Confirmations,
};

#[derive(Clone, Copy)]
pub struct Saving {
    pub subject: Subject,
    /// `None` while the form has errors.
    pub edit: Memo<Option<Patch>>,
    /// Answers `None` where the edit is stale.
    preview: Debounced<Patch, Option<Reply<Report>>>,
    pub confirmations: Confirmations,
    pub writing: Writing,
    /// The last save, where it left the dialog open: it failed in whole or in part, or more was typed meanwhile.
    pub last: RwSignal<Option<Reply<Report>>>,
    /// The way back from this dialog's saves so far.
    undo: StoredValue<Option<Undo>>,
    /// The object as somebody else has left it.
    pub newer: RwSignal<Option<Baseline>>,
}

impl Saving {
    pub fn new(subject: Subject, edit: Signal<Option<Patch>>) -> Self {
        let (edit, newer, writing) =
            (Memo::new(move |_| edit.get()), RwSignal::new(None), Writing::default());
        let at_first = edit.get_untracked();
        unsaved::guard(move || *edit.read() != at_first);
        // During a save, a preview would take the user's own change for somebody else's.
        let preview = Debounced::new(
            move || edit.get().filter(|_| newer.read().is_none() && !writing.is_busy()),
            move |edit: Patch| async move { preview(subject, newer, &edit).await },
        );
        let confirmations = Confirmations::new(move || {
            preview.last().flatten().and_then(Reply::ok).unwrap_or_default().confirmations
        });
        Self {
            subject,
            edit,
            preview,
            confirmations,
            writing,
            last: RwSignal::default(),
            undo: StoredValue::default(),
            newer,
        }
    }

    pub fn has_errors(self) -> bool {
        self.edit.read().is_none()
    }

    pub fn is_deletion(self) -> bool {
        self.edit.read().as_ref().is_some_and(Patch::is_deletion)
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
        has_changes && self.is_preview_current()
    }

    pub fn preview_again(self) {
        self.preview.ask_again();
    }

    pub fn save(self) {
        let (Some(patch), Some(Ok(previewed))) = (self.edit.get_untracked(), untrack(|| self.preview()))
        else {
            return;
        };
        let Subject { kind, name, url, base, .. } = self.subject;
        let etag = base.get_untracked().etag_for(&patch).clone();
        let request =
            SaveRequest { kind, name: name.get_value(), url: url.get_value(), patch, etag, previewed };
        self.last.set(None);
        spawn_local(async move {
            let outcome = request.send(self.writing).await;
            match outcome {
                Ok(saved) => self.after_save(&request, saved).await,
                Err(problem) => self.after_failure(&request, problem),
            }
        });
    }

    async fn after_save(self, request: &SaveRequest, mut saved: Saved) {
        if let Some(earlier) = self.undo.try_get_value().flatten() {
            saved.report.undo = Some(earlier.followed_by(saved.report.undo));
        }
        let (subject, is_whole) = (self.subject, saved.report.failures().next().is_none());
        if subject.on_saved.try_run(saved.clone()).is_none() {
            let title = format!("{} {}: {}", request.kind, request.name, saved.title);
            page_alerts::show(Notice::new(
                if is_whole { Tone::Success } else { Tone::Danger },
                &title,
                saved.report.remarks().join(" "),
            ));
        }
        match self.edit.try_get_untracked() {
            None => return,
            Some(edit) if is_whole && edit.as_ref() == Some(&request.patch) => {
                return subject.on_done.run(());
            }
            Some(_) => {}
        }
        subject.base.update_untracked(|base| base.etag_for(&request.patch).clone_from(&saved.etag));
        self.undo.set_value(saved.report.undo.clone());
        self.last.set(Some(Ok(saved.report)));
        self.preview_again();
        // From now on the inputs are compared with what this save stored.
        if let Ok(mut stored) = (subject.read_again)(request.url.clone()).await
            && *stored.etag_for(&request.patch) == saved.etag
        {
            subject.base.try_set(stored);
        }
    }

    /// Where the edit is stale, the next preview shows the other change.
    fn after_failure(self, request: &SaveRequest, problem: Problem) {
        if !self.writing.is_form_open() {
            return page_alerts::show_failure(
                &format!("{} {}", request.kind, request.name),
                "saved",
                &problem,
            );
        }
        self.last.set((!problem.is_stale() || problem.outcome_unknown).then_some(Err(problem)));
        self.preview_again();
    }

    /// Goes on from the other person's version.
    pub fn accept_newer(self) {
        let newer = self.newer.write().take();
        if let Some(newer) = newer {
            self.subject.base.set(newer);
            self.last.set(None);
            self.preview.ask_again();
        }
    }
}

/// `None` where the edit is stale, and `newer` says how.
async fn preview(subject: Subject, newer: RwSignal<Option<Baseline>>, edit: &Patch) -> Option<Reply<Report>> {
    let (etag, url) =
        (subject.base.try_get_untracked()?.etag_for(edit).clone(), subject.url.try_get_value()?);
    match api::preview(&url, edit, &etag).await {
        Err(problem) if problem.is_stale() => match (subject.read_again)(url).await {
            Ok(view) => {
                newer.try_set(Some(view));
                None
            }
            Err(problem) => Some(Err(problem)),
        },
        reply => Some(reply.map(|(report, _)| report)),
    }
}
