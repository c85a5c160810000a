//! Editing the OpenShift console's list of plugins, which all operators share.

use serde_json::json;

use crate::{
    objects::Console,
    text,
    write::{ChangedKind, Event, Request, State, Write, change},
};

/// `None` where all are enabled already.
pub fn enable(console: &Console, names: &[String]) -> Option<Write> {
    let mut plugins = console.plugins().to_vec();
    for name in names {
        if !plugins.contains(name) {
            plugins.push(name.clone());
        }
    }
    write(console, plugins, format!("Enabled the plugin {}.", text::list(names)))
}

/// `None` where none is enabled.
pub fn disable(console: &Console, names: &[String]) -> Option<Write> {
    let plugins = console.plugins().iter().filter(|it| !names.contains(it)).cloned().collect();
    write(console, plugins, format!("Disabled the plugin {}.", text::list(names)))
}

/// A merge patch replaces the whole list, so it holds only for the version that was read.
fn write(console: &Console, plugins: Vec<String>, message: String) -> Option<Write> {
    let state = |plugins: &[String]| State { plugins: Some(plugins.to_vec()), ..State::default() };
    (plugins != console.plugins()).then(|| Write {
        change: change(ChangedKind::Console, console, "OpenShift console", state(console.plugins()), state(&plugins)),
        request: Request::Patch(json!({"metadata": {"resourceVersion": console.metadata.resource_version}, "spec": {"plugins": plugins}})),
        event: Some(Event::new(console, "Saved", message)),
    })
}
