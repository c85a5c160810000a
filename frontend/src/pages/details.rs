//! The Details tab.

use leptos::prelude::*;
use shared::api::{CsvView, OperatorSummary, ProvidedApi, WebLink};

use crate::{
    api,
    ui::{Conditions, EmptyState, Fact, Facts, Glyph, Loading, ProblemState, Status, Timestamp, or_none},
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
    let CsvView { operator, created_at, description_html, apis, deployments, links, maintainers, conditions } =
        csv;
    let apis = match apis.is_empty() {
        true => view! { <p class="subtle">"This operator provides no APIs."</p> }.into_any(),
        false => view! { <div class="cards">{apis.into_iter().map(card).collect_view()}</div> }.into_any(),
    };
    let description = match description_html.is_empty() {
        true => view! { <p class="subtle">"Not available"</p> }.into_any(),
        false => view! { <div class="pf-v6-c-content" inner_html=description_html></div> }.into_any(),
    };
    view! {
        <section class="section with-aside">
            <div class="stack">
                <h2 class="pf-v6-c-title pf-m-h2">"Provided APIs"</h2>
                {apis}
                <h2 class="pf-v6-c-title pf-m-h2">"Description"</h2>
                {description}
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
                    <Fact term="Status"><Status badge=operator.status /><p class="subtle">{operator.status_detail}</p></Fact>
                    <Fact term="Operator Deployments">{or_none(Some(deployments.join(", ")))}</Fact>
                </Facts>
            </div>
            <h2 class="pf-v6-c-title pf-m-h2">"Conditions"</h2>
            <Conditions conditions phases=true />
        </section>
    }
}

fn card(ProvidedApi { title, version, description }: ProvidedApi) -> impl IntoView {
    view! {
        <div class="pf-v6-c-card pf-m-compact">
            <div class="pf-v6-c-card__title"><h3 class="pf-v6-c-card__title-text">{title}" "<span class="hint subtle">{version}</span></h3></div>
            <div class="pf-v6-c-card__body subtle">{description}</div>
        </div>
    }
}

fn web_links(links: Vec<WebLink>) -> AnyView {
    let link = |WebLink { text, url }| match url {
        Some(url) => {
            view! { <p><a href=url target="_blank" rel="noopener noreferrer">{text}</a></p> }.into_any()
        }
        None => view! { <p>{text}</p> }.into_any(),
    };
    if links.is_empty() { or_none(None) } else { links.into_iter().map(link).collect_view().into_any() }
}
