use anyhow::Result;
use clap::Args;
use shared::api::{Badge, SubscriptionView, Tone, TreeRow};

use super::{
    Exit,
    arguments::Named,
    output::{Format, bold, plain, toned},
};
use crate::usecases::Berth;

#[derive(Args)]
#[command(after_help = "Example:\n  berth tree odf-operator -n openshift-storage")]
pub struct Options {
    #[command(flatten)]
    object: Named,
    /// The output format
    #[arg(short, long, value_enum, ignore_case = true, default_value_t)]
    output: Format,
}

pub async fn run(berth: &Berth, Options { object, output }: Options) -> Result<Exit> {
    let namespace = object.namespace(berth);
    let name = berth.subscription_name(namespace, &object.name).await?;
    output.print(&berth.subscription(namespace, &name).await?, lines)?;
    Ok(Exit::Done)
}

fn lines(view: &SubscriptionView) -> Vec<String> {
    let own =
        view.own.other_items().into_iter().map(|(label, text)| format!("  {label} {} (own)", plain(&text)));
    let mut lines: Vec<String> = view.tree.iter().flat_map(row).collect();
    lines.splice(1..1, own);
    lines.extend(
        view.notices.iter().map(|notice| toned(notice.tone, &format!("{}. {}", notice.title, notice.detail))),
    );
    lines.push(view.progress());
    lines
}

fn row(row: &TreeRow) -> Vec<String> {
    let badge = |badge: &Badge| toned(badge.tone, &badge.text);
    let heading = format!(
        "{} ({})  {}, {}, {}",
        bold(&row.title),
        row.name,
        badge(&row.saved),
        badge(&row.applied),
        badge(&row.running)
    );
    let entries = row.entries.iter().map(|placed| {
        let origin = toned(Tone::Neutral, &format!("({})", placed.provenance().to_lowercase()));
        format!("{} {} {origin}", placed.field.label(), plain(&placed.entry().text()))
    });
    let notes = row.notes.iter().map(|note| toned(Tone::Warning, &note.message));
    let pods = row.pods.iter().map(|pod| {
        let place = pod.node.as_ref().map(|node| format!(" on {node}")).unwrap_or_default();
        format!("Pod {}: {}{place}", pod.name, badge(&pod.state))
    });
    let details = entries.chain(notes).chain(pods).map(|line| format!("  {line}"));
    [heading].into_iter().chain(details).map(|line| "    ".repeat(row.depth) + &line).collect()
}
