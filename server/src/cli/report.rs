//! A save's report as a diff.

use shared::{
    api::{Report, Tone},
    config::{Line, Sign},
    grouping::group_by_key,
    text,
};

use super::output::{bold, plain, toned};

pub fn lines(report: &Report) -> Vec<String> {
    let mut lines = Vec::new();
    for (difference, changes) in report.groups() {
        lines.extend(changes.iter().map(|change| bold(&change.subject())));
        lines.extend(
            changes
                .first()
                .filter(|_| difference.is_empty())
                .map(|change| format!("  {}", change.without_lines())),
        );
        lines.extend(difference.into_iter().map(|Line { sign, label, text }| match sign {
            Sign::Added => toned(Tone::Success, &format!("+ {label} {text}")),
            Sign::Removed => toned(Tone::Danger, &format!("- {label} {text}")),
        }));
        lines.push(String::new());
    }
    lines.extend(report.notes.iter().map(|note| plain(note)));
    let places = group_by_key(
        report.fit.iter().filter(|fit| !fit.nodes.is_empty()).map(|fit| (&fit.nodes, &fit.workload)),
    );
    lines.extend(places.into_iter().map(|(nodes, workloads)| {
        plain(&format!("{} can run on {}.", text::few(workloads), text::few(nodes)))
    }));
    lines
}

/// On standard error, so that a pipe gets only the result.
pub fn warn(remarks: &[String]) {
    remarks
        .iter()
        .for_each(|remark| anstream::eprintln!("{} {}", toned(Tone::Warning, "Warning:"), plain(remark)));
}
