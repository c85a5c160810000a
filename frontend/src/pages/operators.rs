//! Installed Operators.

use leptos::prelude::*;
use shared::{
    api::{OperatorRow, Operators},
    text, views,
};

use super::{address::kept_in_address, failed_in, parameter, slice, when_loaded};
use crate::{
    api, live, paths,
    ui::{Button, Columns, EmptyState, Glyph, Notices, Status, Tally, TextInput, Timestamp, set_title},
    widgets::{Logo, NamespacePicker},
};

const APIS_SHOWN: usize = 4;

#[component]
pub fn OperatorsPage() -> impl IntoView {
    set_title("Installed Operators");
    let namespace = parameter("namespace");
    move || view! { <OperatorsIn namespace=namespace.get() /> }
}

#[component]
fn OperatorsIn(namespace: Option<String>) -> impl IntoView {
    let live = live::follow::<Operators>(api::operators(namespace.as_deref()));
    let everywhere = namespace.is_none();
    let list = paths::operators(namespace.as_deref());
    let query = kept_in_address(
        |values| values("q").pop().unwrap_or_default(),
        move |text| if text.is_empty() { list.clone() } else { format!("{list}?q={}", paths::segment(text)) },
    );
    let search = Callback::new(move |text| query.set(text));
    let failed = failed_in(everywhere, paths::operators);
    view! {
        <section class="section stack">
            <h1 class="pf-v6-c-title pf-m-h1">"Installed Operators"</h1>
            <div class="wrap toolbar">
                <NamespacePicker current=namespace page=paths::operators />
                <div class="search"><TextInput label="Search by name" placeholder="Search by name or status..." value=query on_input=search /></div>
            </div>
        </section>
        {when_loaded(live, failed, move |operators| view! { <Table operators everywhere query search /> }.into_any())}
    }
}

#[component]
fn Table(
    operators: Memo<Operators>,
    everywhere: bool,
    query: RwSignal<String>,
    search: Callback<String>,
) -> impl IntoView {
    let rows = Memo::new(move |_| {
        views::search(&operators.read().rows, &query.read()).into_iter().cloned().collect::<Vec<_>>()
    });
    let none_installed = slice(operators, |operators| operators.rows.is_empty());
    let empty = move || match none_installed.get() {
        true => view! {
            <EmptyState glyph=Glyph::Cube title="No Operators found">
                {if everywhere { "No operator is installed on this cluster." } else { "No operator is installed in this namespace." }}
            </EmptyState>
        },
        false => view! {
            <EmptyState glyph=Glyph::Search title="No results found">
                <Button on_click=move || search.run(String::new())>"Clear all filters"</Button>
            </EmptyState>
        },
    };
    let columns =
        ["Name", "Namespace", "Managed Namespaces", "Status", "Runs on", "Provided APIs", "Last updated"];
    let columns = move || columns.into_iter().filter(|column| everywhere || *column != "Namespace").collect();
    // By content as well as place, so that only the rows that changed are drawn again.
    let key = |(place, row): &(usize, OperatorRow)| (*place, serde_json::to_string(row).unwrap_or_default());
    view! {
        <section class="section stack">
            <Notices notices=slice(operators, |operators| operators.notices.clone()) />
            <Show when=move || !rows.read().is_empty() fallback=empty>
                <Tally badges=slice(operators, Operators::tally) />
                <table class="pf-v6-c-table pf-m-compact pf-m-grid-lg operators" aria-label="Installed Operators">
                    <Columns names=columns() />
                    <tbody class="pf-v6-c-table__tbody">
                        <For each=move || rows.get().into_iter().enumerate() key children=move |(_, found)| row(found, everywhere) />
                    </tbody>
                </table>
            </Show>
        </section>
    }
}

fn row(OperatorRow { depth, operator }: OperatorRow, everywhere: bool) -> impl IntoView {
    let (link, byline, logo) = (paths::operator(&operator), operator.byline(), api::icon(&operator));
    let namespace = everywhere.then(|| {
        view! { <td class="pf-v6-c-table__td" data-label="Namespace"><a href=paths::operators(Some(&operator.namespace))>{operator.namespace.clone()}</a></td> }
    });
    let mut apis = operator.provided_apis;
    let more = apis.split_off(apis.len().min(APIS_SHOWN)).len();
    let more = (more > 0)
        .then(|| view! { <a href=link.clone()>{format!(" and {}", text::count(more, "more API"))}</a> });
    view! {
        <tr class="pf-v6-c-table__tr" data-depth=depth>
            <td class="pf-v6-c-table__td" data-label="Name">
                <div class="nested" class:child={depth > 0} style=("--depth", depth.to_string())>
                    <Logo url=logo />
                    <div><a href=link.clone()>{operator.title}</a><p class="hint subtle">{byline}</p></div>
                </div>
            </td>
            {namespace}
            <td class="pf-v6-c-table__td" data-label="Managed Namespaces">{operator.managed_namespaces}</td>
            <td class="pf-v6-c-table__td" data-label="Status" title=operator.verdict.causes.first().map(|cause| cause.message.clone()).or(operator.status_detail)>
                <div><Status badge=operator.verdict.badge() /><p class="hint subtle">{operator.upgrade.map(|upgrade| upgrade.text)}</p></div>
            </td>
            <td class="pf-v6-c-table__td" data-label="Runs on">
                <div>{operator.node_groups.into_iter().map(|group| view! { <p>{group}</p> }).collect_view()}<p class="hint subtle">{if operator.nodes.is_empty() { "-".to_owned() } else { text::few(&operator.nodes) }}</p></div>
            </td>
            <td class="pf-v6-c-table__td" data-label="Provided APIs"><div>{if apis.is_empty() { "-".to_owned() } else { apis.join(", ") }}{more}</div></td>
            <td class="pf-v6-c-table__td" data-label="Last updated"><Timestamp at=operator.last_updated /></td>
        </tr>
    }
}
