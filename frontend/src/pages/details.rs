//! The Details tab.

use leptos::prelude::*;
use shared::api::{CsvView, OperatorSummary};

use crate::{
    api,
    ui::{
        Conditions, EmptyState, Fact, Facts, Glyph, Loading, Markdown, ProblemState, Status, Timestamp,
        or_none, web_links,
    },
    widgets::ProvidedApis,
};

#[component]
pub fn DetailsTab(operator: Memo<OperatorSummary>) -> impl IntoView {
    // Read again whenever the operator's status changes.
    let csv = LocalResource::new(move || {
        let OperatorSummary { namespace, csv, .. } = operator.get();
        async move { Some(api::get::<CsvView>(api::csv(&namespace, &csv?)).await) }
    });
    move || match csv.get() {
        None => view! { <Loading /> }.into_any(),
        Some(None) => view! {
            <EmptyState glyph=Glyph::Cube title="No ClusterServiceVersion to show">
                "It is not installed yet, or you may not read it. The Subscription tab says more."
            </EmptyState>
        }
        .into_any(),
        Some(Some(Err(problem))) => view! { <ProblemState problem /> }.into_any(),
        Some(Some(Ok(csv))) => details(csv).into_any(),
    }
}

fn details(csv: CsvView) -> impl IntoView {
    let CsvView {
        operator,
        created_at,
        description_html,
        apis,
        deployments,
        links,
        maintainers,
        conditions,
        ..
    } = csv;
    view! {
        <section class="section with-aside">
            <div class="stack">
                <ProvidedApis apis />
                <h2 class="pf-v6-c-title pf-m-h2">"Description"</h2>
                <Markdown safe_html=description_html />
            </div>
            <Facts>
                <Fact term="Provider">{or_none(Some(operator.provider))}</Fact>
                <Fact term="Created at"><Timestamp at=created_at /></Fact>
                <Fact term="Links">{web_links(links)}</Fact>
                <Fact term="Maintainers">{web_links(maintainers)}</Fact>
            </Facts>
        </section>
        <section class="section stack">
            <h2 class="pf-v6-c-title pf-m-h2">"ClusterServiceVersion details"</h2>
            <div class="columns">
                <Facts>
                    <Fact term="Name">{operator.csv}</Fact>
                    <Fact term="Namespace">{operator.namespace}</Fact>
                    <Fact term="Managed Namespaces">{operator.managed_namespaces}</Fact>
                </Facts>
                <Facts>
                    <Fact term="Status">
                        <Status badge=operator.verdict.badge() />
                        {operator.verdict.causes.into_iter().map(|cause| view! { <p class="subtle">{cause.message}</p> }).collect_view()}
                    </Fact>
                    <Fact term="Phase">{operator.status.text}<p class="subtle">{operator.status_detail}</p></Fact>
                    <Fact term="Operator Deployments">{or_none(Some(deployments.join(", ")))}</Fact>
                </Facts>
            </div>
            <h2 class="pf-v6-c-title pf-m-h2">"Conditions"</h2>
            <Conditions conditions phases=true />
        </section>
    }
}
