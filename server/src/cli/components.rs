use anyhow::Result;
use clap::Args;
use shared::{
    api::{ComponentView, Components, PartView, Tone},
    text,
};

use super::{
    Exit,
    arguments::namespace_name,
    output::{Format, bold, plain, toned},
};
use crate::usecases::Berth;

#[derive(Args)]
#[command(after_help = "Examples:\n  berth components\n  berth components -n openshift-storage -o json")]
pub struct Options {
    /// List only those whose objects are in this namespace [default: all]
    #[arg(short, long, value_parser = namespace_name)]
    namespace: Option<String>,
    /// The output format
    #[arg(short, long, value_enum, ignore_case = true, default_value_t)]
    output: Format,
}

pub async fn run(berth: &Berth, Options { namespace, output }: Options) -> Result<Exit> {
    output.print(&berth.components(namespace.as_deref()).await?, lines)?;
    Ok(Exit::Done)
}

fn lines(Components { components, notices }: &Components) -> Vec<String> {
    let mut lines: Vec<String> = components.iter().flat_map(component).collect();
    lines.extend(notices.iter().map(|it| toned(it.tone, &format!("{}. {}", it.title, it.detail))));
    lines.push(format!("{}.", text::count(components.len(), "component")));
    lines
}

fn component(view: &ComponentView) -> Vec<String> {
    let id = &view.id;
    let place = if id.namespace.is_empty() { String::new() } else { format!(" in {}", id.namespace) };
    let heading = format!(
        "{}{place}  {}",
        bold(&format!("{}/{}", id.kind.name(), id.name)),
        toned(view.status.tone, &view.status.text)
    );
    let locked = view.locked.iter().map(|reason| format!("  {}", plain(reason)));
    let parts = view.parts_alike().into_iter().flat_map(|alike| parts(&alike));
    [heading].into_iter().chain(locked).chain(parts).chain([String::new()]).collect()
}

fn parts(alike: &[&PartView]) -> Vec<String> {
    let entries = alike.iter().take(1).flat_map(|part| part.lines()).map(|line| {
        let remark =
            line.origin.remark().map(|it| toned(Tone::Neutral, &format!(" ({it})"))).unwrap_or_default();
        format!("    {} {}{remark}", line.label, plain(&line.text))
    });
    let workloads = alike.iter().flat_map(|part| part.workloads());
    let workloads =
        workloads.map(|(name, pods)| format!("    {}: {}", plain(&name), toned(pods.tone, &pods.text)));
    let names: Vec<&str> = alike.iter().map(|part| part.name.as_str()).collect();
    [format!("  {}", names.join(", "))].into_iter().chain(entries).chain(workloads).collect()
}
