//! The cluster's nodes, lit where pods could land.

use std::collections::BTreeSet;

use leptos::prelude::*;
use serde_json::Value;
use shared::{
    api::{NodeGroups, Tone},
    config::{Config, Field, Part},
    editors::Section,
    fit::{Fleet, Forecast, NodeFit, NodeGroup, Pick, UNPREDICTED},
    forecast::WorkloadSource,
    text,
};
use wasm_bindgen::JsCast;

use super::{Editors, Warnings};
use crate::{
    api::{self, Reply},
    ui::{Alert, Button, Checkbox, Hint, Loading, Status, Variant, wrapping},
};

const GROUPS_AT_FIRST: usize = 24;

/// Where pods would land with what the editors hold, worked out here on each keystroke.
#[derive(Clone, Copy)]
pub struct FitPreview {
    editors: Editors,
    nodes: LocalResource<Reply<NodeGroups>>,
    forecast: Signal<Option<Reply<Forecast>>>,
    /// The last one stays while the editors have errors.
    node_fit: Memo<NodeFit>,
    /// The workloads that the user has agreed to leave without a node.
    agreed: RwSignal<Vec<String>>,
}

impl FitPreview {
    pub fn new(
        editors: Editors,
        forecast: Signal<Option<Reply<Forecast>>>,
        propagate: Signal<Option<BTreeSet<Field>>>,
    ) -> Self {
        let nodes = LocalResource::new(|| api::get::<NodeGroups>(api::NODE_GROUPS));
        let node_fit = Memo::new(move |last: Option<&NodeFit>| {
            match (&*nodes.read(), &*forecast.read(), editors.changes()) {
                (Some(Ok(NodeGroups { fleet, .. })), Some(Ok(forecast)), Some(changes)) => {
                    NodeFit::new(fleet, &forecast.workloads(&changes, propagate.read().as_ref()))
                }
                _ => last.cloned().unwrap_or_default(),
            }
        });
        Self { editors, nodes, forecast, node_fit, agreed: RwSignal::default() }
    }

    /// False while it loads, and while a pod would find no node and the user has not agreed to that.
    pub fn is_confirmed(self) -> bool {
        self.nodes.read().is_some() && self.forecast.read().is_some() && self.is_agreed()
    }

    fn is_agreed(self) -> bool {
        self.node_fit.read().unschedulable.iter().all(|name| self.agreed.read().contains(name))
    }

    fn with_fleet<T>(self, read: impl FnOnce(&Fleet) -> Option<T>) -> Option<T> {
        read(&self.nodes.read().as_ref()?.as_ref().ok()?.fleet)
    }
}

/// `on_pick` is called once a group's placement is in the editors. Without it no group can be picked.
#[component]
pub fn NodeFitPanel(fit: FitPreview, #[prop(optional, into)] on_pick: Option<Callback<()>>) -> impl IntoView {
    // What the last pick added makes way for the next.
    let added = StoredValue::new(Vec::<Value>::new());
    let pick = move |at: usize| {
        let mut present =
            untrack(|| fit.editors.values(Section::Tolerations)).values(Part::Tolerations).to_vec();
        present.retain(|it| !added.read_value().contains(it));
        let picked: Config =
            fit.with_fleet(|fleet| Some(fleet.pick(fleet.groups.get(at)?, &present))).unwrap_or_default();
        added.set_value(picked.values(Part::Tolerations).iter().skip(present.len()).cloned().collect());
        fit.editors.load(&picked);
        on_pick.into_iter().for_each(|on_pick| on_pick.run(()));
    };
    let limit = RwSignal::new(GROUPS_AT_FIRST);
    let problem = Memo::new(move |_| {
        let of_fleet = fit.nodes.read().as_ref().and_then(|it| it.as_ref().err().cloned());
        of_fleet.or_else(|| fit.forecast.read().as_ref()?.as_ref().err().cloned())
    });
    let total = Memo::new(move |_| fit.with_fleet(|fleet| Some(fleet.groups.len())));
    let for_vms = Memo::new(move |_| {
        matches!(*fit.forecast.read(), Some(Ok(Forecast { prospect: WorkloadSource::Pool { .. }, .. })))
    });
    let order = Memo::new(move |_| match fit.node_fit.read().order() {
        order if order.is_empty() => (0..total.get().unwrap_or_default()).take(limit.get()).collect(),
        order => order.into_iter().take(limit.get()).collect::<Vec<_>>(),
    });
    let card_at = move |at: usize| {
        move || {
            fit.with_fleet(|fleet| {
                let group = fleet.groups.get(at)?;
                Some(card(
                    group,
                    at,
                    fit.node_fit,
                    on_pick.map(|_| (Pick::new(fleet, group, for_vms.get()), pick)),
                ))
            })
        }
    };
    let caveats = move || {
        fit.forecast.read().iter().flatten().flat_map(Forecast::caveats).collect::<Vec<_>>().join(" ")
    };
    let warnings = Memo::new(move |_| fit.node_fit.read().warnings.clone());
    let unreadable = move || fit.nodes.read().as_ref()?.as_ref().ok()?.unreadable_warning();
    let content = move || {
        match (problem.get(), total.get()) {
        (Some(problem), _) if problem.status == 403 => view! { <Hint>"You may not list nodes, so there is no preview of where pods land."</Hint> }.into_any(),
        (Some(problem), _) => view! { <Hint>"There is no preview. "{problem.detail}</Hint> }.into_any(),
        (None, None) => view! { <Loading /> }.into_any(),
        (None, Some(0)) => view! { <Hint>"This cluster has no nodes."</Hint> }.into_any(),
        (None, Some(total)) => view! {
            {move || view! { <Warnings warnings=warnings.get() /> }}
            <ul class="groups fit"><For each=move || order.get() key=|at| *at children=card_at /></ul>
            <Show when={move || total > limit.get()}>
                <div><Button variant=Variant::InlineLink on_click=move || limit.set(total)>"Show all "{total}" groups"</Button></div>
            </Show>
            <Hint>{UNPREDICTED}" "{caveats}</Hint>
        }
        .into_any(),
    }
    };
    view! {
        <section class="stack-sm" aria-label="Where pods will land">
            <h2 class="pf-v6-c-title pf-m-md">"Where pods will land"</h2>
            {move || unreadable().map(|title| view! { <Alert tone=Tone::Warning title /> })}
            {content}
        </section>
    }
}

/// The verdict in a line, to stand beside a form's button.
#[component]
pub fn FitHeadline(fit: FitPreview) -> impl IntoView {
    let badge = Memo::new(move |_| {
        fit.editors.changes().and(fit.with_fleet(|fleet| fit.node_fit.read().headline(fleet)))
    });
    move || badge.get().map(|badge| view! { <Status badge /> })
}

/// Asks for a confirmation while a pod would find no node.
#[component]
pub fn UnschedulableAlert(fit: FitPreview) -> impl IntoView {
    let title = Memo::new(move |_| fit.node_fit.read().unschedulable_warning());
    let agree = move |on: bool| {
        fit.agreed.set(if on { fit.node_fit.get_untracked().unschedulable } else { Vec::new() })
    };
    move || {
        title.get().map(|title| view! {
            <Alert tone=Tone::Warning title>
                <Checkbox label="Go ahead, and leave pods Pending" checked=Signal::derive(move || fit.is_agreed()) on_change=agree />
            </Alert>
        })
    }
}

fn card<F: Fn(usize) + Copy + Send + Sync + 'static>(
    group: &NodeGroup,
    at: usize,
    node_fit: Memo<NodeFit>,
    pick: Option<(Pick, F)>,
) -> impl IntoView + use<F> {
    // Apart, since most keystrokes change only the words of a reason.
    let badge = Memo::new(move |_| Some(node_fit.read().groups.get(at)?.badge.clone()));
    let reasons =
        Memo::new(move |_| node_fit.read().groups.get(at).map(|it| it.reasons.clone()).unwrap_or_default());
    let is_dim = Memo::new(move |_| !node_fit.read().groups.get(at).is_some_and(|it| it.is_schedulable()));
    let names = text::few(group.nodes.iter().map(|node| &node.name));
    let (remark, pick) = match pick {
        Some((Pick::Offered(remark), pick)) => (remark, Some(pick)),
        _ => (None, None),
    };
    let button = pick.map(|pick| {
        // The card moves to the top of the list, and a browser takes the focus from what moves.
        let on_click = move || {
            let pressed =
                document().active_element().and_then(|it| it.dyn_into::<web_sys::HtmlElement>().ok());
            pick(at);
            request_animation_frame(move || drop(pressed.map(|it| it.focus())));
        };
        view! { <Button variant=Variant::InlineLink on_click>"Run on these nodes"</Button> }
    });
    let status = move || badge.get().map(|badge| view! { <Status badge /> });
    let reasons = move || {
        reasons
            .get()
            .into_iter()
            .map(|reason| view! { <p class="hint subtle">{wrapping(&reason)}</p> })
            .collect_view()
    };
    view! {
        <li class="group" class:dim=is_dim aria-label=group.title()>
            <div class="group-title">
                <p><strong>{group.title()}</strong>" "<span class="hint subtle count" title=names>{text::count(group.nodes.len(), "node")}</span></p>
                {button}
            </div>
            <Show when=move || is_dim.get() fallback=move || (status, reasons)>
                <details><summary title="Show why">{status}</summary>{reasons}</details>
            </Show>
            {remark.map(|remark| view! { <Hint>{remark}</Hint> })}
        </li>
    }
}
