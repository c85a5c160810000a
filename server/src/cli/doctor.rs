use anyhow::Result;
use clap::Args;
use shared::{
    api::{Finding, Fix, Overview},
    text,
};

use super::{
    Exit,
    arguments::namespace_name,
    output::{Format, bold, plain, toned},
};
use crate::usecases::Berth;

#[derive(Args)]
#[command(after_help = "Examples:\n  berth doctor\n  berth doctor -n openshift-storage -o json")]
pub struct Options {
    /// Look at this namespace alone [default: all]
    #[arg(short, long, value_parser = namespace_name)]
    namespace: Option<String>,
    /// The output format
    #[arg(short, long, value_enum, ignore_case = true, default_value_t)]
    output: Format,
}

pub async fn run(berth: &Berth, options: Options) -> Result<Exit> {
    let overview = berth.overview(options.namespace.as_deref()).await?;
    options.output.print(&overview, lines)?;
    Ok(if overview.findings.is_empty() { Exit::Done } else { Exit::Faults })
}

fn lines(overview: &Overview) -> Vec<String> {
    let mut lines: Vec<String> = overview.findings.iter().flat_map(finding).collect();
    lines.extend(overview.notices.iter().map(|notice| format!("{}. {}", notice.title, notice.detail)));
    lines.push(match overview.findings.len() {
        0 => "Nothing needs attention.".to_owned(),
        count => format!("{}.", text::count(count, "finding")),
    });
    lines
}

fn finding(Finding { kind, about, cause, advice, fix }: &Finding) -> Vec<String> {
    let mut lines = vec![format!("{}: {}", toned(kind.tone(), kind.heading()), bold(&about.address()))];
    lines.extend(cause.iter().chain([advice]).map(|line| format!("  {}", plain(line))));
    lines.extend(fix.as_ref().and_then(Fix::command).map(|command| format!("  Fix: {}", plain(&command))));
    lines.push(String::new());
    lines
}
