//! Read-only facts about an object.

use js_sys::{Date, JSON};
use leptos::prelude::*;
use shared::{api::WebLink, objects::Condition};

pub fn or_none(text: Option<String>) -> AnyView {
    match text.filter(|text| !text.is_empty()) {
        Some(text) => text.into_any(),
        None => view! { <span class="subtle">"None"</span> }.into_any(),
    }
}

#[component]
pub fn Facts(children: Children) -> impl IntoView {
    view! { <dl class="pf-v6-c-description-list facts">{children()}</dl> }
}

#[component]
pub fn Fact(term: &'static str, children: Children) -> impl IntoView {
    view! {
        <div class="pf-v6-c-description-list__group">
            <dt class="pf-v6-c-description-list__term">{term}</dt>
            <dd class="pf-v6-c-description-list__description">{children()}</dd>
        </div>
    }
}

/// In the reader's time zone and language.
#[component]
pub fn Timestamp(at: Option<String>) -> impl IntoView {
    let Some(at) = at else { return or_none(None) };
    let style = JSON::parse(r#"{"dateStyle": "medium", "timeStyle": "short"}"#).unwrap_or_default();
    let local = String::from(Date::new(&at.as_str().into()).to_locale_string("default", &style));
    view! { <time datetime=at.clone() title=at>{local}</time> }.into_any()
}

/// A ClusterServiceVersion's conditions have a phase, and no type or status.
#[component]
pub fn Conditions(conditions: Vec<Condition>, #[prop(optional)] phases: bool) -> impl IntoView {
    if conditions.is_empty() {
        return view! { <p class="subtle">"No conditions found"</p> }.into_any();
    }
    let first = if phases { "Phase" } else { "Type" };
    let columns = [first, "Status", "Updated", "Reason", "Message"]
        .into_iter()
        .filter(|column| !phases || *column != "Status");
    let row = |Condition { kind, status, reason, message, last_transition_time }| {
        view! {
            <tr class="pf-v6-c-table__tr">
                <td class="pf-v6-c-table__td" data-label=first>{kind}</td>
                {(!phases).then(|| view! { <td class="pf-v6-c-table__td" data-label="Status">{status}</td> })}
                <td class="pf-v6-c-table__td" data-label="Updated"><Timestamp at=last_transition_time /></td>
                <td class="pf-v6-c-table__td" data-label="Reason">{reason}</td>
                <td class="pf-v6-c-table__td" data-label="Message">{message}</td>
            </tr>
        }
    };
    view! {
        <table class="pf-v6-c-table pf-m-compact pf-m-grid-md" aria-label="Conditions">
            <Columns names=columns.collect() />
            <tbody class="pf-v6-c-table__tbody">{conditions.into_iter().map(row).collect_view()}</tbody>
        </table>
    }
    .into_any()
}

#[component]
pub fn Table(
    label: &'static str,
    columns: &'static [&'static str],
    #[prop(optional)] class: &'static str,
    children: Children,
) -> impl IntoView {
    view! {
        <table class=format!("pf-v6-c-table pf-m-compact pf-m-grid-lg {class}") aria-label=label>
            <Columns names=columns.into() />
            <tbody class="pf-v6-c-table__tbody">{children()}</tbody>
        </table>
    }
}

/// A row of a [`Table`] with these columns.
pub fn table_row<const N: usize>(columns: [&'static str; N], cells: [AnyView; N]) -> impl IntoView {
    let cell = |(label, content): (&'static str, AnyView)| view! { <td class="pf-v6-c-table__td" data-label=label><div>{content}</div></td> };
    view! { <tr class="pf-v6-c-table__tr">{columns.into_iter().zip(cells).map(cell).collect_view()}</tr> }
}

#[component]
pub fn Columns(names: Vec<&'static str>) -> impl IntoView {
    let heading = |name| view! { <th class="pf-v6-c-table__th" scope="col">{name}</th> };
    view! { <thead class="pf-v6-c-table__thead"><tr class="pf-v6-c-table__tr">{names.into_iter().map(heading).collect_view()}</tr></thead> }
}

/// `safe_html` must come from `shared::markdown`.
#[component]
pub fn Markdown(safe_html: String) -> impl IntoView {
    match safe_html.is_empty() {
        true => view! { <p class="subtle">"No description"</p> }.into_any(),
        false => view! { <div class="pf-v6-c-content markdown" inner_html=safe_html></div> }.into_any(),
    }
}

pub fn web_links(links: Vec<WebLink>) -> AnyView {
    let link = |WebLink { text, url }| match url {
        Some(url) => {
            view! { <p><a href=url target="_blank" rel="noopener noreferrer">{text}</a></p> }.into_any()
        }
        None => view! { <p>{text}</p> }.into_any(),
    };
    if links.is_empty() { or_none(None) } else { links.into_iter().map(link).collect_view().into_any() }
}
