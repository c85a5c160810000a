use anyhow::{Result, ensure};
use clap::Args;
use shared::{
    api::{AffectedWorkload, TypedChange, WhatIf},
    fit::UNPREDICTED,
    text,
    validate::FieldError,
};

use super::{
    Exit,
    exit::BadInput,
    output::{Format, bold, plain, toned},
};
use crate::usecases::Berth;

#[derive(Args)]
#[command(after_help = "Examples:
  berth what-if -l node-role.kubernetes.io/infra --taint example.com/reserved=infra:NoExecute
  berth what-if worker-0 worker-1 --remove -o json")]
pub struct Options {
    /// The nodes to try it on
    #[arg(value_name = "NODE", conflicts_with = "selector")]
    nodes: Vec<String>,
    /// A label selector for the nodes, in place of their names
    #[arg(short = 'l', long)]
    selector: Option<String>,
    /// Add a taint, or remove one with KEY- or KEY:EFFECT-; can be repeated
    #[arg(long, value_name = "KEY=VALUE:EFFECT")]
    taint: Vec<String>,
    /// Set a label, or remove one with KEY-; can be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    label: Vec<String>,
    /// Cordon the nodes
    #[arg(long)]
    cordon: bool,
    /// Drain and delete the nodes
    #[arg(long)]
    remove: bool,
    /// The output format
    #[arg(short, long, value_enum, ignore_case = true, default_value_t)]
    output: Format,
}

impl Options {
    fn change(&self) -> TypedChange {
        TypedChange {
            nodes: self.nodes.join(","),
            groups_of: String::new(),
            selector: self.selector.clone().unwrap_or_default(),
            taint: self.taint.join(","),
            label: self.label.join(","),
            cordon: self.cordon,
            remove: self.remove,
        }
    }

    pub fn check(&self) -> Result<(), BadInput> {
        let messages = |errors: Vec<FieldError>| {
            errors.iter().map(|it| plain(&it.message)).collect::<Vec<_>>().join(" ")
        };
        self.change().parse().map(drop).map_err(|errors| BadInput(messages(errors)))
    }
}

pub async fn run(berth: &Berth, options: &Options) -> Result<Exit> {
    let answer = berth.what_if(&options.change()).await?;
    options.output.print(&answer, lines)?;
    if !answer.stranded.is_empty() {
        return Ok(Exit::Faults);
    }
    ensure!(!answer.inconclusive, "the check is incomplete, because an object can't be read");
    Ok(Exit::Done)
}

fn lines(answer: &WhatIf) -> Vec<String> {
    let mut lines = Vec::new();
    let mut section = |heading: String, items: Vec<String>| {
        if !items.is_empty() {
            lines.extend([vec![heading], items, vec![String::new()]].concat());
        }
    };
    for list in answer.lists() {
        section(
            toned(list.heading.tone, &list.heading.text),
            list.workloads.iter().flat_map(workload).collect(),
        );
    }
    let edits = answer.edits().into_iter().flat_map(|edit| {
        let line = format!(
            "  {}, for {}: {}",
            edit.subject(),
            text::count(edit.workloads, "workload"),
            edit.fix.label
        );
        [line].into_iter().chain(edit.command.map(|command| format!("    {command}")))
    });
    let by_hand = answer.without_edit().map(|it| format!("  {it}"));
    section(bold("Make these edits first"), edits.chain(by_hand).map(|line| plain(&line)).collect());
    section(
        bold("To make the change"),
        answer.commands.iter().map(|it| format!("  {}", plain(it))).collect(),
    );
    lines.extend(answer.notices.iter().map(|it| toned(it.tone, &format!("{}. {}", it.title, it.detail))));
    let verdict = answer.verdict();
    lines.extend([plain(&answer.coverage()), UNPREDICTED.to_owned(), toned(verdict.tone, &verdict.text)]);
    lines
}

fn workload(it: &AffectedWorkload) -> Vec<String> {
    let heading =
        format!("  {}: {}", bold(&format!("{} {}/{}", it.kind, it.namespace, it.name)), plain(&it.summary()));
    [heading]
        .into_iter()
        .chain((!it.reason.is_empty()).then(|| format!("    {}", plain(&it.reason))))
        .collect()
}
