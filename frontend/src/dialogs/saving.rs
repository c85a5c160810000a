//! The course of a save: preview, save, and what to do when either is refused.

use gloo_timers::future::TimeoutFuture;
use leptos::{
    prelude::*,
    task::{spawn_local, spawn_local_scoped_with_cancellation},
};
use shared::api::{Edit, Report, SubscriptionView};

use crate::api::{self, Reply};

/// The pause in typing after which the preview is fetched.
const PREVIEW_MILLIS: u32 = 200;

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
    /// With the edit that it is for.
    preview: RwSignal<Option<(Edit, Reply<Report>)>>,
    refresh: Trigger,
    pub busy: RwSignal<bool>,
    /// The last save, where it failed in whole or in part.
    pub setback: RwSignal<Option<Reply<Report>>>,
    /// The Subscription as somebody else has left it.
    pub newer: RwSignal<Option<SubscriptionView>>,
}

impl Saving {
    pub fn new(subject: Subject, edit: Signal<Option<Edit>>) -> Self {
        let saving = Self {
            subject,
            edit: Memo::new(move |_| edit.get()),
            preview: RwSignal::new(None),
            refresh: Trigger::new(),
            busy: RwSignal::new(false),
            setback: RwSignal::new(None),
            newer: RwSignal::new(None),
        };
        // Running the effect again cancels the request before, so a late reply can't win.
        Effect::new(move || {
            saving.refresh.track();
            subject.base.track();
            if let Some(edit) = saving.edit.get().filter(|_| saving.newer.read().is_none()) {
                spawn_local_scoped_with_cancellation(async move {
                    TimeoutFuture::new(PREVIEW_MILLIS).await;
                    if let Some(reply) = saving.send(&edit, true).await {
                        saving.preview.try_set(Some((edit, reply)));
                    }
                });
            }
        });
        saving
    }

    pub fn has_errors(self) -> bool {
        self.edit.read().is_none()
    }

    /// The last preview, which may be for an earlier edit.
    pub fn preview(self) -> Option<Reply<Report>> {
        self.preview.get().map(|(_, reply)| reply)
    }

    pub fn is_preview_current(self) -> bool {
        self.preview
            .with(|preview| preview.as_ref().is_some_and(|(edit, _)| Some(edit) == self.edit.read().as_ref()))
    }

    /// Only what has been previewed can be saved.
    pub fn is_ready(self) -> bool {
        let has_changes =
            self.preview().is_some_and(|reply| reply.is_ok_and(|report| !report.changes.is_empty()));
        has_changes && self.is_preview_current() && !self.busy.get() && self.newer.read().is_none()
    }

    pub fn preview_again(self) {
        self.preview.set(None);
        self.refresh.notify();
    }

    pub fn save(self) {
        let Some(edit) = self.edit.get_untracked() else { return };
        self.busy.set(true);
        self.setback.set(None);
        spawn_local(async move {
            let reply = self.send(&edit, false).await;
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
        if let Some(newer) = self.newer.write().take() {
            self.preview.set(None);
            self.subject.base.set(newer);
        }
    }

    /// `None` where the edit is stale, and `newer` says how.
    async fn send(self, edit: &Edit, dry_run: bool) -> Option<Reply<Report>> {
        let base = self.subject.base;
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
                Ok(newer) => {
                    self.newer.try_set(Some(newer));
                    None
                }
                Err(problem) => Some(Err(problem)),
            },
            Err(problem) => Some(Err(problem)),
        }
    }
}
