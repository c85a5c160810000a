//! `berth set`: the editors, from a shell.

mod file;
mod options;

use std::io::IsTerminal;

use anyhow::Result;

use shared::{
    api::{ConfigEdit, Edit, PlacementEdit, Report},
    config::Config,
    flags::Flags,
    propagation::Propagate,
    text,
    validate::FieldError,
};

pub use options::Command;
use options::{Common, DryRun, Form};

use super::{
    Exit,
    exit::BadInput,
    output::{self, Format, plain},
    report, wait,
};
use crate::usecases::{Berth, Error, Target, Terms};

/// Flags are applied afresh where somebody else's edit comes between reading and saving.
const ATTEMPTS: usize = 5;

enum Kind {
    Subscription(Option<Propagate>),
    Pool(Option<bool>),
}

struct Request<'a> {
    berth: &'a Berth,
    common: Common,
    kind: Kind,
    flags: Flags,
    file: Option<String>,
}

/// An edit, and the ETag of what it was made from.
struct Drafted {
    fields: Config,
    propagate: Option<Propagate>,
    etag: String,
    warnings: Vec<String>,
}

pub async fn run(berth: &Berth, command: Command) -> Result<Exit> {
    let (common, kind, env, env_from) = match command {
        Command::Subscription { common, env, env_from, propagate } => {
            (common, Kind::Subscription(propagate), env, env_from)
        }
        Command::Nodepool { common, isolate } => (common, Kind::Pool(isolate), Vec::new(), Vec::new()),
    };
    let flags = Flags {
        tolerations: common.toleration.clone(),
        node_selector: common.node_selector.clone(),
        env,
        env_from,
    };
    let request =
        Request { berth, file: common.filename.as_deref().map(file::text).transpose()?, common, kind, flags };
    for _ in 1..ATTEMPTS {
        match request.attempt().await {
            Err(error) if matches!(error.downcast_ref(), Some(Error::Stale)) => {}
            outcome => return outcome,
        }
    }
    request.attempt().await
}

impl Request<'_> {
    fn address(&self) -> (String, String) {
        (self.common.object.namespace(self.berth).to_owned(), self.common.object.name.clone())
    }

    async fn attempt(&self) -> Result<Exit> {
        let common = &self.common;
        let Some(drafted) = self.draft().await? else {
            // Even an empty save writes: it marks the Subscription as one that Berth looks after.
            return match common.wait {
                true => Ok(self.wait(&Report::default()).await),
                false => Err(BadInput("say what to change. --help lists the flags.".to_owned()).into()),
            };
        };
        let preview = self
            .send(&drafted, Terms { dry_run: true, with_fit: true, with_export: common.export.is_some() })
            .await?;
        if let Some(form) = common.export {
            let export = preview.export.clone().unwrap_or_default();
            let text = match form {
                Form::Manifests => export.manifests,
                Form::Kustomize => export.kustomize,
                Form::Commands => export.commands,
            };
            report::warn(&preview.warnings);
            return output::print(&[text.trim_end().to_owned()]).map(|()| Exit::Done);
        }
        if common.dry_run == DryRun::Server {
            return self.show(&preview, "Dry run: nothing was written.".to_owned());
        }
        if !common.yes && !confirm(&preview)? {
            return Ok(Exit::Unconfirmed);
        }
        // An interrupted save would leave some children without their parent's config.
        let stop = super::stop_on_signal()?;
        let saved = self.send(&drafted, Terms { with_fit: true, ..Terms::default() }).await?;
        let summary =
            if saved.changes.is_empty() { "Nothing to change.".to_owned() } else { saved.summary() };
        match self.show(&saved, summary)? {
            Exit::Done if common.wait => {
                Ok(stop.run_until_cancelled(self.wait(&saved)).await.unwrap_or(Exit::TimedOut))
            }
            exit => Ok(exit),
        }
    }

    /// `None` where no change was asked for.
    async fn draft(&self) -> Result<Option<Drafted>> {
        let (namespace, name) = self.address();
        let (own, etag, wanted, propagate): (_, _, &[&str], _) = match &self.kind {
            Kind::Subscription(propagate) => {
                let view = self.berth.subscription(&namespace, &name).await?;
                (view.own, view.etag, &[], propagate.clone())
            }
            Kind::Pool(_) => {
                let view = self.berth.pool(&namespace, &name).await?;
                (view.own, view.etag, &["tolerations", "nodeSelector"], None)
            }
        };
        let reading =
            self.file.as_deref().map(|text| file::read(text, wanted, &own)).transpose()?.unwrap_or_default();
        let (fields, mut warnings) = self.flags.edit(&own, &reading.config).map_err(Error::Invalid)?;
        warnings.extend(
            (!reading.left_out.is_empty()).then(|| {
                format!("A NodePool has no {}, so that is left out.", text::list(&reading.left_out))
            }),
        );
        let propagate = propagate.or(reading.propagate);
        if let Some(fault) = propagate.as_ref().and_then(|it| it.fault.as_ref()) {
            return Err(Error::Invalid(vec![FieldError::new("propagate", fault)]).into());
        }
        let has_changes =
            !fields.is_empty() || propagate.is_some() || matches!(self.kind, Kind::Pool(Some(_)));
        Ok(has_changes.then_some(Drafted { fields, propagate, etag, warnings }))
    }

    async fn send(&self, drafted: &Drafted, terms: Terms) -> Result<Report, Error> {
        let ((namespace, name), etag, fields) =
            (self.address(), drafted.etag.clone(), drafted.fields.clone());
        let target = Target { namespace, name, is_current: Box::new(move |stored| stored == etag), terms };
        let mut saved = match self.kind {
            Kind::Subscription(_) => {
                let propagate = drafted.propagate.clone().map(|it| it.fields);
                self.berth.save(target, Edit::Config(ConfigEdit { fields, propagate })).await?
            }
            Kind::Pool(isolate) => {
                self.berth.save_pool(target, PlacementEdit { fields, isolate, confirm_rollout: true }).await?
            }
        };
        saved.report.warnings.extend(drafted.warnings.iter().cloned());
        Ok(saved.report)
    }

    fn show(&self, outcome: &Report, summary: String) -> Result<Exit> {
        let rollout = outcome
            .rollout
            .as_ref()
            .filter(|_| self.common.dry_run == DryRun::Server)
            .map(|it| it.message.clone());
        self.common
            .output
            .print(outcome, |it| report::lines(it).into_iter().chain(rollout).chain([summary]).collect())?;
        if self.common.output == Format::Text {
            report::warn(&outcome.remarks());
        }
        Ok(if outcome.failures().next().is_none() { Exit::Done } else { Exit::Faults })
    }

    async fn wait(&self, saved: &Report) -> Exit {
        let (is_pool, replaced) =
            (matches!(self.kind, Kind::Pool(_)), saved.rollout.as_ref().map_or(0, |it| it.replaced));
        let awaited = self.berth.follow(|berth| {
            let (namespace, name) = self.address();
            async move {
                Ok(match is_pool {
                    true => berth.pool(&namespace, &name).await?.awaited(replaced),
                    false => berth.subscription(&namespace, &name).await?.awaited(),
                })
            }
        });
        wait::until_running(awaited, self.common.timeout).await
    }
}

/// Asks on a terminal, where there is something to ask.
fn confirm(preview: &Report) -> Result<bool> {
    let risks = preview.risks();
    if risks.is_empty() {
        return Ok(true);
    }
    report::lines(preview).iter().for_each(|line| anstream::eprintln!("{line}"));
    risks.iter().for_each(|risk| eprintln!("{}", plain(risk)));
    let mut answer = String::new();
    if std::io::stdin().is_terminal() {
        eprint!("Go ahead? [y/N] ");
        std::io::stdin().read_line(&mut answer)?;
    }
    let agreed = text::recognise(&answer, &["y", "yes"]).is_some();
    if !agreed {
        eprintln!("berth: nothing was written. Pass --yes to go ahead.");
    }
    Ok(agreed)
}
