//! The catalog: tiles, with search and filters.

use leptos::prelude::*;
use leptos_router::{NavigateOptions, hooks::use_navigate};
use shared::{
    api::{Catalog, Tile},
    catalog::{self, Facet, Filter, Sort},
    text,
};

use super::{address::kept_in_address, failed_in, package::PackagePanel, package_in_address, parameter};
use crate::{
    api, paths,
    ui::{
        Button, Checkbox, EmptyState, Glyph, Label, Loading, Select, Status, TextInput, Variant,
        self_labelled, set_title,
    },
    widgets::{Logo, NamespacePicker},
};

/// Drawing a thousand tiles on each keystroke would be slow, and nobody reads that far.
const TILES_AT_A_TIME: usize = 48;
const OPTIONS_AT_FIRST: usize = 6;

#[component]
pub fn CatalogPage() -> impl IntoView {
    set_title("Software Catalog");
    let namespace = parameter("namespace");
    move || view! { <CatalogIn namespace=namespace.get() /> }
}

#[component]
fn CatalogIn(namespace: Option<String>) -> impl IntoView {
    let scope = StoredValue::new(namespace.clone());
    let catalog = LocalResource::new(move || api::get::<Catalog>(api::catalog(scope.get_value().as_deref())));
    let tiles_address =
        move |filter: &Filter| paths::catalog_view(scope.get_value().as_deref(), filter, None);
    let filter = kept_in_address(|values| Filter::from_parameters(values), tiles_address);
    let failed = failed_in(namespace.is_none(), paths::catalog);
    let content = move || {
        match catalog.get() {
        None => view! { <Loading /> }.into_any(),
        Some(Err(problem)) => failed(problem),
        Some(Ok(Catalog { tiles })) if tiles.is_empty() => {
            view! { <EmptyState glyph=Glyph::Cube title="No Operators found">"No catalog offers an operator here."</EmptyState> }.into_any()
        }
        Some(Ok(Catalog { tiles })) => view! { <Browser tiles=StoredValue::new(tiles) filter scope /> }.into_any(),
    }
    };
    let (chosen, navigate) = (package_in_address(), StoredValue::new_local(use_navigate()));
    let close = Callback::new(move |()| {
        let options = NavigateOptions { scroll: false, ..NavigateOptions::default() };
        navigate.read_value()(&tiles_address(&filter.read_untracked()), options);
    });
    let uninstalled = Callback::new(move |()| {
        catalog.refetch();
        close.run(());
    });
    view! {
        <section class="section stack">
            <h1 class="pf-v6-c-title pf-m-h1">"Software Catalog"</h1>
            <div class="wrap"><NamespacePicker current=namespace page=paths::catalog /></div>
        </section>
        {content}
        {move || chosen.get().map(|id| view! { <PackagePanel id namespace=scope.get_value() on_close=close on_uninstalled=uninstalled /> })}
    }
}

#[component]
fn Browser(
    tiles: StoredValue<Vec<Tile>>,
    filter: RwSignal<Filter>,
    scope: StoredValue<Option<String>>,
) -> impl IntoView {
    let found = Memo::new(move |_| filter.read().apply(&tiles.read_value()));
    let limit = RwSignal::new(TILES_AT_A_TIME);
    Effect::watch(move || found.track(), move |(), _, _| limit.set(TILES_AT_A_TIME), false);
    let category = move |name: Option<String>| {
        let (label, name) = (name.clone().unwrap_or_else(|| "All items".to_owned()), StoredValue::new(name));
        let pressed = move || (filter.read().category == name.get_value()).to_string();
        view! { <li><button type="button" aria-pressed=pressed on:click=move |_| filter.write().category = name.get_value()>{label}</button></li> }
    };
    let categories = [None]
        .into_iter()
        .chain(catalog::categories(&tiles.read_value()).into_iter().map(Some))
        .map(category)
        .collect_view();
    let sort = move |label: String| filter.write().sort = Sort::labelled(&label);
    let shown = move || found.read().iter().copied().take(limit.get()).collect::<Vec<_>>();
    let card = move |at: usize| {
        tiles.read_value().get(at).cloned().map(|found| tile(found, scope.get_value(), filter))
    };
    view! {
        <div class="section catalog">
            <div class="wrap catalog-toolbar">
                <div class="search">
                    <TextInput
                        label="Filter by keyword"
                        placeholder="Filter by keyword..."
                        value=Signal::derive(move || filter.read().keyword.clone())
                        on_input=move |text| filter.write().keyword = text
                    />
                </div>
                <div>
                    <Select label="Sort" options=self_labelled(Sort::ALL.map(Sort::label)) value=Signal::derive(move || filter.read().sort.label().to_owned()) on_change=sort />
                </div>
                <strong class="catalog-count" role="status">{move || text::count(found.read().len(), "item")}</strong>
            </div>
            <aside class="stack" aria-label="Filters">
                <ul class="categories" aria-label="Categories">{categories}</ul>
                {Facet::ALL.map(|facet| view! { <FacetGroup facet options=facet.options(&tiles.read_value()) filter /> })}
            </aside>
            <div class="stack">
                <Show when=move || found.read().is_empty()>
                    <EmptyState glyph=Glyph::Search title="No results found">
                        <Button on_click=move || filter.set(Filter::default())>"Clear all filters"</Button>
                    </EmptyState>
                </Show>
                <div class="tiles"><For each=shown key=|at| *at children=card /></div>
                <Show when={move || found.read().len() > limit.get()}>
                    <div><Button variant=Variant::Secondary on_click=move || *limit.write() += TILES_AT_A_TIME>"Show more"</Button></div>
                </Show>
            </div>
        </div>
    }
}

#[component]
fn FacetGroup(facet: Facet, options: Vec<(String, usize)>, filter: RwSignal<Filter>) -> impl IntoView {
    let (total, limit) = (options.len(), RwSignal::new(OPTIONS_AT_FIRST));
    let option = move |(value, count): (String, usize)| {
        let (label, value) = (format!("{value} ({count})"), StoredValue::new(value));
        let checked = Signal::derive(move || filter.read().picked.contains(&(facet, value.get_value())));
        view! { <Checkbox label checked on_change=move |_| filter.write().toggle(facet, value.get_value()) /> }
    };
    (total > 0).then(|| view! {
        <fieldset>
            <legend><strong>{facet.label()}</strong></legend>
            <For each=move || options.clone().into_iter().take(limit.get()) key=|(value, _)| value.clone() children=option />
            <Show when={move || total > limit.get()}>
                <Button variant=Variant::InlineLink on_click=move || limit.set(total)>"Show all "{total}</Button>
            </Show>
        </fieldset>
    })
}

fn tile(tile: Tile, namespace: Option<String>, filter: RwSignal<Filter>) -> impl IntoView {
    let (id, icon) = (tile.id.clone(), api::package_icon(namespace.as_deref(), &tile.id));
    let link = move || paths::catalog_view(namespace.as_deref(), &filter.read(), Some(&id));
    let state = tile.badge().map(|badge| view! { <Status badge /> });
    view! {
        <a class="tile" href=link>
            <span class="tile-top"><Logo url=Some(icon) /><Label text=tile.source /></span>
            <strong>{tile.title}</strong>
            <span class="hint subtle">{(!tile.provider.is_empty()).then(|| format!("Provided by {}", tile.provider))}</span>
            <span class="tile-summary">{tile.summary}</span>
            <span class="wrap">{state}{tile.deprecated.then(|| view! { <Label text="Deprecated" colour="yellow" /> })}</span>
        </a>
    }
}
