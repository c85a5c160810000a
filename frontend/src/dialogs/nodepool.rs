//! "Edit placement", for a NodePool.

use leptos::prelude::*;
use shared::{
    api::{ChangedKind, Fix, PlacementEdit, PoolView, Tone, Undo},
    editors::Section,
    fit::Forecast,
};

use super::{
    form::Form,
    save_form::SaveForm,
    saving::Saving,
    subject::{Baseline, Subject},
};
use crate::{
    ui::{Alert, Checkbox, Hint},
    widgets::{Editors, Entries, FitPreview, NodeFitPanel, SectionEditor, UnschedulableAlert},
};

#[derive(Clone, Default, PartialEq)]
pub struct NodePoolDialog {
    /// What is filled in from the start.
    pub filled: PlacementEdit,
    pub undo: Option<Box<Undo>>,
}

impl Form for NodePoolDialog {
    type View = PoolView;

    fn fixing(fix: Fix) -> Option<Self> {
        Some(Self { filled: PlacementEdit { fields: fix.filled(), ..PlacementEdit::default() }, undo: None })
    }

    fn undoing(undo: Undo) -> Option<Self> {
        let isolate = undo.to.isolate.filter(|it| undo.from.isolate != Some(*it));
        Some(Self { filled: PlacementEdit { isolate, ..PlacementEdit::default() }, undo: Some(undo.into()) })
    }

    fn kind(&self) -> ChangedKind {
        ChangedKind::NodePool
    }

    fn title(&self) -> String {
        if self.undo.is_some() { "Undo the save" } else { "Edit placement" }.to_owned()
    }

    fn baseline(view: &PoolView) -> Baseline {
        Baseline { settings: view.settings(), etag: view.etag.clone(), ..Baseline::default() }
    }

    fn show(self, subject: Subject, view: PoolView) -> AnyView {
        view! { <PoolForm subject view fix=self.filled undo=self.undo /> }.into_any()
    }
}

#[component]
fn PoolForm(subject: Subject, view: PoolView, fix: PlacementEdit, undo: Option<Box<Undo>>) -> impl IntoView {
    let editors =
        Editors::new(Signal::derive(move || subject.base.read().settings.config.clone()), Signal::default());
    editors.load_fix(&fix.fields);
    undo.iter().for_each(|undo| editors.load_undo(undo));
    let isolate = RwSignal::new(fix.isolate.unwrap_or(view.summary.isolate));
    let edit = Signal::derive(move || {
        Some(PlacementEdit {
            fields: editors.changes()?,
            isolate: Some(isolate.get()),
            // The preview's confirmation tag guards it.
            confirm_rollout: true,
        })
    });
    let saving = Saving::new(subject, Signal::derive(move || edit.get().map(Into::into)));
    let rebase = Callback::new(move |(old, new): (Baseline, Baseline)| {
        editors.rebase(&old.settings.config, &new.settings.config);
        if Some(isolate.get_untracked()) == old.settings.isolate {
            isolate.set(new.settings.isolate.unwrap_or_default());
        }
    });

    let rollout = Memo::new(move |_| saving.preview()?.ok()?.rollout);
    let fit = (!view.external).then(|| {
        let stored = subject.forecast();
        let with_term =
            move |it: Forecast| Forecast { prospect: it.prospect.with_isolation(Some(isolate.get())), ..it };
        FitPreview::new(
            editors,
            Memo::new(move |_| Some(stored.get()?.map(with_term))).into(),
            Signal::default(),
        )
    });
    let confirmed =
        Signal::derive(move || editors.confirmed.get() && fit.is_none_or(FitPreview::is_confirmed));
    let last = move || {
        let harmless = move || {
            rollout
                .get()
                .filter(|it| it.replaced == 0)
                .map(|it| view! { <Alert tone=Tone::Info title=it.message /> })
        };
        (fit.map(|fit| view! { <UnschedulableAlert fit /> }), harmless)
    };
    let inherited = (!view.inherited.is_empty())
        .then(|| view! { <div><Hint>"From the HostedCluster"</Hint><Entries config=view.inherited /></div> });
    view! {
        <SaveForm saving confirmed on_rebase=rebase last fit aside=move || fit.map(|fit| view! { <NodeFitPanel fit on_pick=|| () /> })>
            <p>"This places the pool's VMs on management nodes. Its own taints are for the guest nodes, and stay as they are."</p>
            {Section::PLACEMENT.iter().map(|&section| view! { <SectionEditor editors section titled=true /> }).collect_view()}
            {inherited}
            <Checkbox
                label="Never share a node with another hosted cluster"
                description="Its VMs avoid nodes that have another cluster's VMs, and keep those away in turn."
                checked=isolate
                on_change=move |on| isolate.set(on)
            />
        </SaveForm>
    }
}
