//! The list of policies.

use leptos::prelude::*;
use shared::{
    api::{PolicyList, PolicySummary},
    policy::ComplianceState,
};

use super::{operator::failed, slice, when_loaded};
use crate::{
    api,
    dialogs::{DialogHost, Dialogs, PolicyDialog, SavedAlert},
    live, paths,
    ui::{Button, EmptyState, Glyph, Hint, Notices, Status, Table, Variant, set_title, table_row},
    widgets::InstallCrd,
};

const COLUMNS: [&str; 9] =
    ["Name", "Mode", "Priority", "Status", "Matched", "In place", "Would change", "Held back", "Overriding"];

#[component]
pub fn PoliciesPage() -> impl IntoView {
    set_title("Policies");
    let (live, dialogs) = (live::follow::<PolicyList>(api::POLICIES.to_owned()), Dialogs::default());
    let may_create = move || live.view.read().as_ref().is_some_and(|it| it.may_create);
    let create = move || {
        let is_first = live.view.read_untracked().as_ref().is_some_and(|it| it.policies.is_empty());
        dialogs.open(
            PolicyDialog::Create(if is_first { "operators" } else { "" }.to_owned(), Box::default()),
            "",
            "",
        )
    };
    view! {
        <header class="section heading">
            <div>
                <h1 class="pf-v6-c-title pf-m-h1">"Policies"</h1>
                <p class="subtle">"A policy states placement and environment once, for every operator that it matches, now and later."</p>
            </div>
            <Show when=may_create><div class="heading-action"><Button variant=Variant::Primary on_click=create>"Create policy"</Button></div></Show>
        </header>
        {when_loaded(live, failed, move |list| view! { <List list dialogs /> }.into_any())}
        <DialogHost dialogs />
    }
}

#[component]
fn List(list: Memo<PolicyList>, dialogs: Dialogs) -> impl IntoView {
    let (missing_crd, policies) =
        (slice(list, |it| (!it.installed).then_some(it.may_install)), slice(list, |it| it.policies.clone()));
    let table = move || {
        match (missing_crd.get(), policies.get()) {
        (Some(may_install), _) => view! { <InstallCrd may_install /> }.into_any(),
        (_, policies) if policies.is_empty() => {
            view! { <EmptyState glyph=Glyph::Cube title="No policies found">"Each operator has only its own config, and what its parents pass on."</EmptyState> }.into_any()
        }
        (_, policies) => view! { <Table label="Policies" columns=&COLUMNS class="policies">{policies.into_iter().map(row).collect_view()}</Table> }.into_any(),
    }
    };
    view! { <section class="section stack"><SavedAlert dialogs /><Notices notices=slice(list, |it| it.notices.clone()) />{table}</section> }
}

fn row(PolicySummary { name, mode, priority, counts, status, message }: PolicySummary) -> impl IntoView {
    let [in_place, would_change, held_back, overriding] =
        ComplianceState::ALL.map(|state| counts.of(state).into_any());
    let name = view! { <a href=paths::policy(&name)>{name.clone()}</a> }.into_any();
    let status = view! { <Status badge=status /><Hint>{message}</Hint> }.into_any();
    table_row(
        COLUMNS,
        [
            name,
            mode.name().into_any(),
            priority.into_any(),
            status,
            counts.matched.into_any(),
            in_place,
            would_change,
            held_back,
            overriding,
        ],
    )
}
