//! A section's fields as YAML, kept in step with its rows.

use leptos::{prelude::*, task::spawn_local};
use serde_json::json;
use shared::{
    api::Tone,
    config::Config,
    editors::Section,
    text,
    yaml::{Pasted, Reading, Written},
};

use super::Editors;
use crate::{
    api,
    debounced::Debounced,
    ui::{Alert, Button, Hint, ProblemAlert, TextArea, Variant},
};

#[derive(Clone, Copy)]
pub struct YamlEditor {
    editors: Editors,
    section: Section,
    /// `None` while the form shows.
    text: RwSignal<Option<String>>,
    /// The last text that the rows agree with, and what they then held. It keeps comments across a switch.
    agreed: RwSignal<(String, Config)>,
    /// How many changes by others the text knows of. Later ones are merged into whatever it comes to say.
    known_rebases: RwSignal<usize>,
    reading: Debounced<String, api::Reply<Reading>>,
    failure: RwSignal<Option<shared::api::Problem>>,
    /// Whether the form is to show as soon as the text has been read.
    leaving: RwSignal<bool>,
}

impl YamlEditor {
    pub fn new(editors: Editors, section: Section) -> Self {
        let (text, agreed) =
            (RwSignal::new(None::<String>), RwSignal::new((String::new(), Config::default())));
        let unread = Memo::new(move |_| text.get().filter(|text| *text != agreed.read().0));
        let reading = Debounced::new(
            move || text.get(),
            move |text| {
                let fields = section.fields().iter().copied().map(str::to_owned).collect();
                api::post::<Reading>(
                    api::FROM_YAML,
                    json!(Pasted { text, fields, stored: editors.stored.get_untracked() }),
                )
            },
        );
        let face = Self {
            editors,
            section,
            text,
            agreed,
            known_rebases: RwSignal::new(editors.rebases.read_untracked().len()),
            reading,
            failure: RwSignal::default(),
            leaving: RwSignal::default(),
        };
        Effect::new(move || {
            if let (Some(text), Some(Ok(reading))) = (unread.get(), reading.current())
                && reading.errors.is_empty()
            {
                let fields = section
                    .fields()
                    .iter()
                    .map(|name| ((*name).to_owned(), reading.config.get(name).cloned().unwrap_or_default()));
                let since = editors.rebases.get_untracked().split_off(face.known_rebases.get_untracked());
                editors.load_older(&Config(fields.collect()), &since);
                agreed.set((text, untrack(|| editors.values(section))));
            }
        });
        Effect::new(move || {
            editors.set_unread(section, unread.read().is_some());
            if face.leaving.get() && unread.read().is_none() {
                face.leaving.set(false);
                text.set(None);
            }
        });
        // The rows can change behind it, when a group of nodes is picked or another edit is taken in.
        let held = Memo::new(move |_| (editors.values(section), editors.conflicts(section).len()));
        Effect::watch(
            move || held.get(),
            move |(values, conflicts), before, _| {
                let is_resolved = *conflicts == 0 && before.is_some_and(|(_, conflicts)| *conflicts > 0);
                if (is_resolved || *values != agreed.read_untracked().1)
                    && text.read_untracked().is_some()
                    && unread.read_untracked().is_none()
                {
                    face.show();
                }
            },
            false,
        );
        face
    }

    pub fn is_shown(self) -> bool {
        self.text.read().is_some()
    }

    pub fn show(self) {
        let (held, (text, agreed)) =
            (untrack(|| self.editors.values(self.section)), self.agreed.get_untracked());
        let (rebases, shown) = (self.editors.rebases.read_untracked().len(), self.text.get_untracked());
        self.leaving.set(false);
        if shown.as_ref().is_some_and(|shown| *shown != text) {
            return;
        }
        if held == agreed && rebases == self.known_rebases.get_untracked() {
            return self.text.set(Some(text));
        }
        spawn_local(async move {
            let reply = api::post::<Written>(api::TO_YAML, json!(held)).await;
            self.failure.try_set(reply.clone().err());
            // Whatever was typed meanwhile stays.
            if let (Ok(Written { text }), true) = (reply, self.text.try_get_untracked() == Some(shown)) {
                self.agreed.set((text.clone(), held));
                self.known_rebases.set(rebases);
                self.text.set(Some(text));
            }
        });
    }

    /// Waits for text that has errors to be mended or discarded.
    pub fn hide(self) {
        self.leaving.set(true);
    }

    pub fn failure(self) -> impl IntoView {
        move || self.failure.get().map(|problem| view! { <ProblemAlert problem /> })
    }

    pub fn view(self) -> impl IntoView {
        let discard = move || self.text.set(Some(self.agreed.get_untracked().0));
        let is_unread = move || self.text.read().as_ref().is_some_and(|text| *text != self.agreed.read().0);
        let verdict = move || {
            match self.reading.last()? {
            Err(problem) => Some(view! { <ProblemAlert problem /><div><Button on_click=move || self.reading.ask_again()>"Try again"</Button></div> }.into_any()),
            Ok(Reading { errors, left_out, .. }) if errors.is_empty() => {
                (!left_out.is_empty()).then(|| view! { <Alert tone=Tone::Info title=format!("Left out, since this editor is not for it: {}", text::list(left_out)) /> }.into_any())
            }
            Ok(Reading { errors, .. }) => Some(view! {
                <Alert tone=Tone::Danger title=text::count(errors.len(), "error")>
                    {errors.iter().take(10).map(|error| view! { <p>{error.to_string()}</p> }).collect_view()}
                    {is_unread().then(|| view! { <div><Button variant=Variant::InlineLink on_click=discard>"Go back to the last valid text"</Button></div> })}
                </Alert>
            }.into_any()),
        }
        };
        let on_input = move |text| {
            self.leaving.set(false);
            self.text.set(Some(text));
        };
        view! {
            <div class="yaml stack-sm">
                <Hint>"Paste a list, a config block, a whole Subscription or NodePool, or JSON."</Hint>
                <div><TextArea label="YAML" placeholder=self.section.fields()[0] least_rows=8 value=Signal::derive(move || self.text.get().unwrap_or_default()) on_input /></div>
                {move || (self.known_rebases.get() < self.editors.rebases.read().len()).then(|| view! { <Hint>"This text is older than the other change, which is kept beside it."</Hint> })}
                {verdict}
            </div>
        }
    }
}
