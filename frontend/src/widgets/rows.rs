//! What every editor made of rows has: adding, removing, and suggestions from the cluster's nodes.

use leptos::{html::Div, prelude::*};
use shared::{
    api::{NodeTrait, NodeTraits},
    editors::{Row, RowId, Rows, Suggestible},
    text,
};
use wasm_bindgen::JsCast;

use super::reorder::Handle;
use crate::{
    api::{self, Reply},
    ui::{Button, Code, Glyph, Hint, Icon, IconButton, Variant},
};

const SUGGESTIONS_AT_FIRST: usize = 8;

/// Taints or labels; `None` while they load.
pub type Suggestions = Signal<Option<Reply<Vec<NodeTrait>>>>;

/// The taints and the labels of the cluster's nodes.
pub fn node_suggestions() -> (Suggestions, Suggestions) {
    let traits = LocalResource::new(|| api::get::<NodeTraits>(api::NODE_TRAITS));
    let part = |kind: fn(NodeTraits) -> Vec<NodeTrait>| {
        Signal::derive(move || traits.get().map(|reply| reply.map(kind)))
    };
    (part(|traits| traits.taints), part(|traits| traits.labels))
}

/// One row of an editor, for its inputs to read and change.
pub struct Cursor<R> {
    pub rows: RwSignal<Rows<R>>,
    pub id: RowId,
}

impl<R> Clone for Cursor<R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R> Copy for Cursor<R> {}

impl<R: Row> Cursor<R> {
    pub fn read<T: Default + Send + Sync + 'static>(self, part: fn(&R) -> T) -> Signal<T> {
        Signal::derive(move || self.read_now(part))
    }

    pub fn read_now<T: Default>(self, part: fn(&R) -> T) -> T {
        self.rows.with(|rows| rows.get(self.id).map(part).unwrap_or_default())
    }

    pub fn write<T: 'static>(self, change: fn(&mut R, T)) -> Callback<T> {
        Callback::new(move |value| self.rows.update(|rows| rows.edit(self.id, |row| change(row, value))))
    }

    /// The error at each named input.
    pub fn errors<const N: usize>(self, inputs: [&'static str; N]) -> [Signal<Option<String>>; N] {
        let faults = Memo::new(move |_| self.rows.with(|rows| rows.faults(self.id)));
        inputs.map(|input| {
            Signal::derive(move || {
                faults.with(|all| {
                    all.iter().find(|fault| fault.field == input).map(|fault| fault.message.clone())
                })
            })
        })
    }
}

#[component]
pub fn RowsEditor<R: Row>(
    rows: RwSignal<Rows<R>>,
    /// Names a row for screen readers, and the stylesheet's layout for it.
    noun: &'static str,
    columns: &'static [&'static str],
    empty: &'static str,
    #[prop(default = "Add more")] add_label: &'static str,
    cells: impl Fn(Cursor<R>) -> AnyView + Copy + Send + Sync + 'static,
    /// More ways to add a row.
    #[prop(optional)]
    children: Option<Children>,
) -> impl IntoView {
    let ids = Memo::new(move |_| rows.with(Rows::ids));
    let editor = NodeRef::<Div>::new();
    let focus = move |selector: &'static str| {
        request_animation_frame(move || {
            let found = editor
                .try_get_untracked()
                .flatten()
                .and_then(|editor| editor.query_selector(selector).ok()?);
            drop(
                found
                    .and_then(|element| element.dyn_into::<web_sys::HtmlElement>().ok())
                    .map(|element| element.focus()),
            );
        });
    };
    let add = move || {
        rows.write().add(R::default());
        focus(".editor-rows > :last-child input");
    };
    let row = move |id| {
        let remove = move || {
            rows.write().remove(id);
            focus(".editor-actions button");
        };
        let position =
            move || ids.with(|ids| ids.iter().position(|other| *other == id)).unwrap_or_default() + 1;
        let remark = Memo::new(move |_| rows.read().remark(id));
        view! {
            <div class="editor-row" role="group" aria-label=move || format!("{noun} {}", position())>
                {R::ORDER_MATTERS.then(|| view! { <Handle rows id /> })}
                {cells(Cursor { rows, id })}
                <div class="editor-remove"><IconButton glyph=Glyph::Remove label="Remove" on_click=remove /></div>
                {move || remark.get().map(|remark| view! { <Hint>{remark}</Hint> })}
            </div>
        }
    };
    view! {
        <div class=format!("editor editor-{}", noun.to_lowercase()) node_ref=editor>
            <Show when=move || !ids.read().is_empty() fallback=move || view! { <p class="editor-empty subtle">{empty}</p> }>
                <div class="editor-row editor-head" aria-hidden="true">
                    {columns.iter().map(|column| view! { <span>{*column}</span> }).collect_view()}
                </div>
            </Show>
            <div class="editor-rows"><For each=move || ids.get() key=|id| *id children=row /></div>
            <div class="editor-actions">
                <Button variant=Variant::InlineLink glyph=Glyph::Add on_click=add>{add_label}</Button>
                {children.map(|children| children())}
            </div>
        </div>
    }
}

/// What a row has no inputs for.
#[component]
pub fn Kept(text: String) -> impl IntoView {
    view! { <p class="editor-kept hint"><span class="subtle">"Kept as it is, and editable as YAML: "</span><Code text /></p> }
}

/// An input, with the label that it needs when the window is too narrow for columns.
#[component]
pub fn Cell(label: &'static str, children: Children) -> impl IntoView {
    view! { <div class="editor-cell" data-label=label>{children()}</div> }
}

#[component]
pub fn SuggestionList<R: Suggestible>(
    rows: RwSignal<Rows<R>>,
    title: &'static str,
    suggestions: Suggestions,
) -> impl IntoView {
    let show_all = RwSignal::new(false);
    let open = Memo::new(move |_| {
        suggestions.get().map(|reply| {
            reply.map(|all| rows.with(|rows| rows.suggestions(&all).into_iter().cloned().collect::<Vec<_>>()))
        })
    });
    let chip = move |found: NodeTrait| {
        let (text, nodes) = (found.text(), text::count(found.nodes, "node"));
        view! {
            <button type="button" class="suggestion" on:click=move |_| rows.write().fill(R::matching(&found))>
                <Icon glyph=Glyph::Add /><Code text /><span class="subtle">{nodes}</span>
            </button>
        }
    };
    move || match open.get()? {
        Err(problem) if problem.status == 403 => {
            Some(view! { <Hint>"You may not list nodes, so there are no suggestions."</Hint> }.into_any())
        }
        Err(problem) => Some(view! { <Hint>"There are no suggestions. "{problem.detail}</Hint> }.into_any()),
        Ok(open) if open.is_empty() => None,
        Ok(open) => {
            let shown = if show_all.get() { open.len() } else { SUGGESTIONS_AT_FIRST };
            let more = open.len().checked_sub(shown).filter(|more| *more > 0);
            let more = more.map(|more| view! { <Button variant=Variant::InlineLink on_click=move || show_all.set(true)>"Show "{more}" more"</Button> });
            let chips = open.into_iter().take(shown).map(chip).collect_view();
            Some(view! { <div role="group" aria-label=title><Hint>{title}</Hint><div class="wrap">{chips}{more}</div></div> }.into_any())
        }
    }
}
