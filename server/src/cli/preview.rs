//! `berth preview`: what the policies in Git would do to a cluster.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::Result;
use clap::Args;
use shared::{
    api::{PolicyPreview, PreviewedPolicy},
    policy::{ComplianceState, Mode},
    policy_save::Manifest,
    views, yaml,
};
use walkdir::WalkDir;

use super::{
    Exit,
    exit::BadInput,
    input,
    output::{Format, bold, plain, toned},
    report,
};
use crate::usecases::Berth;

const MOST_FILES: usize = 10_000;

#[derive(Args)]
#[command(after_help = "Exits 1 if any operator would be held back, and 2 if a file is invalid.

Examples:
  berth preview -f policy.yaml
  berth preview -f clusters/production -R -o json
  oc kustomize clusters/production | berth preview -f -")]
pub struct Options {
    /// A YAML or JSON file, or a folder of them; - reads standard input. Other kinds of object are skipped
    #[arg(short, long, value_name = "FILE", required = true)]
    filename: Vec<PathBuf>,
    /// Read the folders inside a folder too
    #[arg(short = 'R', long)]
    recursive: bool,
    /// The output format
    #[arg(short, long, value_enum, ignore_case = true, default_value_t)]
    output: Format,
}

impl Options {
    pub fn manifests(&self) -> Result<Vec<Manifest>> {
        let (mut by_name, mut errors) = (BTreeMap::<String, (PathBuf, Manifest)>::new(), Vec::new());
        for path in self.filename.iter().map(|path| self.files_at(path)).collect::<Result<Vec<_>>>()?.concat()
        {
            let (file, place) = (yaml::read_policies(&input::text(&path)?), path.display());
            errors.extend(file.errors.iter().map(|error| format!("{place}: {error}")));
            report::warn(&Vec::from_iter(file.respelt.iter().map(|name| {
                format!("{place}: The cluster would not take the policy {name} as it is spelt. Check its letter case, quotes and shorthand.")
            })));
            for manifest in file.manifests {
                let name = manifest.metadata.name.clone();
                if let Some((other, _)) = by_name
                    .insert(name.clone(), (path.clone(), manifest.clone()))
                    .filter(|(_, it)| *it != manifest)
                {
                    errors.push(format!(
                        "{place}: The policy {name} is in {} too, and differs.",
                        other.display()
                    ));
                }
            }
        }
        if !errors.is_empty() {
            let lines: String = errors.iter().map(|error| format!("\n  {}", plain(error))).collect();
            return Err(BadInput(format!("the input has errors.{lines}")).into());
        }
        if by_name.is_empty() {
            return Err(BadInput("the input holds no SubscriptionPolicy.".to_owned()).into());
        }
        Ok(by_name.into_values().map(|(_, manifest)| manifest).collect())
    }

    fn files_at(&self, path: &Path) -> Result<Vec<PathBuf>> {
        if !path.is_dir() {
            return Ok(vec![path.to_owned()]);
        }
        let walk = WalkDir::new(path)
            .max_depth(if self.recursive { usize::MAX } else { 1 })
            .follow_links(true)
            .sort_by_file_name();
        let mut files = Vec::new();
        for entry in walk
            .into_iter()
            .filter_entry(|it| it.depth() == 0 || !it.file_name().as_encoded_bytes().starts_with(b"."))
        {
            let file = entry.map_err(|error| BadInput(error.to_string()))?.into_path();
            let is_manifest = file
                .extension()
                .is_some_and(|own| ["yaml", "yml", "json"].iter().any(|it| own.eq_ignore_ascii_case(it)));
            files.extend((is_manifest && file.is_file()).then_some(file));
            if files.len() > MOST_FILES {
                return Err(BadInput(format!("{} has more than {MOST_FILES} files.", path.display())).into());
            }
        }
        Ok(files)
    }
}

pub async fn run(berth: &Berth, options: &Options, manifests: &[Manifest]) -> Result<Exit> {
    let preview = berth.preview_policies(manifests).await?;
    options.output.print(&preview, |it: &PolicyPreview| it.policies.iter().flat_map(lines).collect())?;
    if options.output == Format::Text {
        report::warn(&preview.warnings);
    }
    Ok(if preview.policies.iter().any(|it| it.summary.counts.held_back > 0) {
        Exit::Faults
    } else {
        Exit::Done
    })
}

fn lines(PreviewedPolicy { summary, operators }: &PreviewedPolicy) -> Vec<String> {
    let mut lines = vec![bold(&format!("SubscriptionPolicy {}", summary.name))];
    for operator in operators.iter().filter(|it| it.state != ComplianceState::InPlace) {
        let badge = operator.state.badge();
        lines.push(format!(
            "  {}: {}",
            toned(badge.tone, &badge.text),
            plain(&format!("{}/{}", operator.namespace, operator.name))
        ));
        lines.extend(operator.reasons.iter().map(|reason| format!("    {}", plain(reason))));
    }
    lines.push(format!("  {}", views::restart_summary(operators, summary.mode == Mode::Apply)));
    lines
}
