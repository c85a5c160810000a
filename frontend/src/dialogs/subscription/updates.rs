//! Changing the channel and the approval strategy.

use leptos::prelude::*;
use shared::{
    api::{Approval, Channels, Edit, Tone, Updates, UpdatesEdit},
    objects::Channel,
};

use crate::dialogs::{save_form::SaveForm, saving::Saving, subject::Subject};
use crate::{
    api,
    ui::{Alert, Loading, Radio, TextInput},
};

#[component]
pub fn ChannelForm(subject: Subject, updates: Updates) -> impl IntoView {
    let url = format!("{}/channels", subject.url.get_value());
    let listed = LocalResource::new(move || api::get::<Channels>(url.clone()));
    let chosen = RwSignal::new(updates.channel.unwrap_or_default());
    let edit = Signal::derive(move || {
        Some(Edit::Updates(UpdatesEdit { channel: Some(chosen.get()), approval: None }).into())
    });
    let radio = move |Channel { name, current_csv }| {
        let name = StoredValue::new(name);
        let checked = Signal::derive(move || chosen.get() == name.get_value());
        view! { <Radio group="channel" label=name.get_value() description=current_csv checked on_pick=move || chosen.set(name.get_value()) /> }
    };
    let choices = move || {
        match listed.get() {
        None => view! { <Loading /> }.into_any(),
        Some(Ok(Channels { channels })) => channels.into_iter().map(radio).collect_view().into_any(),
        Some(Err(problem)) => view! {
            <Alert tone=Tone::Warning title="The channels can't be listed"><p>{problem.detail}" You can still type one."</p></Alert>
            <TextInput label="Channel" value=chosen on_input=move |text| chosen.set(text) />
        }
        .into_any(),
    }
    };
    view! {
        <SaveForm saving=Saving::new(subject, edit)>
            <fieldset class="stack-sm"><legend>"Which channel is used to receive updates?"</legend>{choices}</fieldset>
        </SaveForm>
    }
}

#[component]
pub fn ApprovalForm(subject: Subject, updates: Updates) -> impl IntoView {
    let chosen = RwSignal::new(updates.approval);
    let edit = Signal::derive(move || {
        Some(Edit::Updates(UpdatesEdit { channel: None, approval: Some(chosen.get()) }).into())
    });
    let radio = move |approval, label, description| {
        let checked = Signal::derive(move || chosen.get() == approval);
        view! { <Radio group="approval" label description checked on_pick=move || chosen.set(approval) /> }
    };
    let manual = move || {
        (chosen.get() == Approval::Manual)
            .then(|| view! { <Alert tone=Tone::Info title="Manual approval applies to all operators in a namespace" /> })
    };
    let manual_anyway = move || {
        let cause = updates.manual_anyway(chosen.get())?;
        Some(view! { <Alert tone=Tone::Info title="Functioning as manual"><p>{cause}</p></Alert> })
    };
    view! {
        <SaveForm saving=Saving::new(subject, edit)>
            <fieldset class="stack-sm">
                <legend>"What strategy is used for approving updates?"</legend>
                {radio(Approval::Automatic, "Automatic (default)", "Updates are installed as soon as they are available.")}
                {radio(Approval::Manual, "Manual", "Updates wait until somebody approves their InstallPlan.")}
            </fieldset>
            {manual}
            {manual_anyway}
        </SaveForm>
    }
}
