use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use shared::{
    api::{Finding, Fix, Overview, Severity},
    policy::INSTALL_CRD,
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
    /// Exit 1 for findings of this severity or above
    #[arg(long, value_enum, ignore_case = true, value_name = "SEVERITY", default_value_t = Threshold::Warning)]
    fail_on: Threshold,
}

#[derive(Clone, Copy, ValueEnum)]
enum Threshold {
    /// Also what only waits, such as an upgrade for its approval
    Info,
    /// Also what runs, and is misplaced or at risk
    Warning,
    /// Only what doesn't run
    Critical,
}

pub async fn run(berth: &Berth, options: Options) -> Result<Exit> {
    let overview = berth.overview(options.namespace.as_deref()).await?;
    options.output.print(&overview, lines)?;
    let least = match options.fail_on {
        Threshold::Info => Severity::Info,
        Threshold::Warning => Severity::Warning,
        Threshold::Critical => Severity::Critical,
    };
    if overview.findings.iter().any(|it| it.severity >= least) {
        return Ok(Exit::Faults);
    }
    ensure!(
        !overview.inconclusive,
        "the check is incomplete, because you may not list {}",
        text::list(&overview.unchecked)
    );
    Ok(Exit::Done)
}

fn lines(overview: &Overview) -> Vec<String> {
    let mut lines: Vec<String> = overview.findings.iter().flat_map(finding).collect();
    lines.extend(overview.notices.iter().map(|notice| format!("{}. {}", notice.title, notice.detail)));
    if let Some(fix) = &overview.policy_fix {
        lines.push(format!("{}. {}", bold(&fix.label), fix.sentence()));
        lines.extend(fix.lacks_crd.then(|| format!("  First: {INSTALL_CRD}")));
        lines.extend([format!("  Fix: {}", plain(&fix.command())), String::new()]);
    }
    if !overview.findings.is_empty() {
        lines.push(format!("{}.", text::count(overview.findings.len(), "finding")));
    }
    lines.extend(
        overview.all_clear().into_iter().flat_map(|(_, title)| [format!("{title}."), overview.coverage()]),
    );
    lines
}

fn finding(Finding { kind, severity, about, cause, advice, fix, alternatives }: &Finding) -> Vec<String> {
    let mut lines = vec![format!("{}: {}", toned(severity.tone(), kind.heading()), bold(&about.address()))];
    lines.extend(cause.iter().chain([advice]).map(|line| format!("  {}", plain(line))));
    let commands = fix.iter().chain(alternatives).filter_map(Fix::command);
    lines.extend(
        commands
            .enumerate()
            .map(|(at, command)| format!("  {}: {}", if at == 0 { "Fix" } else { "Or" }, plain(&command))),
    );
    lines.push(format!("  Severity: {}", format!("{severity:?}").to_lowercase()));
    lines.push(String::new());
    lines
}
