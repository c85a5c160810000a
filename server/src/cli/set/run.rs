//! The course of `berth set`: read, preview, ask, save and wait.

use std::{io::IsTerminal, sync::Arc};

use anyhow::Result;
use clap::Args;
use futures::StreamExt;
use shared::{api::Report, flags::Flags, text};

use super::{
    file,
    kind::{Address, Asked, Current, Kind},
    options::{Common, DryRun, Form},
};
use crate::{
    cli::{
        Exit,
        exit::BadInput,
        input,
        output::{self, Format, plain},
        report, stop_on_signal, wait,
    },
    usecases::{Berth, Error, Target, WriteOptions},
};

/// Flags are applied afresh where somebody else's edit comes between reading and saving.
const ATTEMPTS: usize = 5;

#[derive(Args)]
pub struct Set<K: Kind> {
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    kind: K,
}

struct Request<'a, K> {
    berth: &'a Berth,
    connection: &'a [String],
    common: Common,
    kind: Arc<K>,
    file: Option<String>,
}

/// An edit, and the ETag of what it was made from.
struct Drafted<E> {
    edit: E,
    address: Address,
    etag: String,
    warnings: Vec<String>,
}

impl<K: Kind> Set<K> {
    pub async fn run(self, berth: &Berth, connection: &[String]) -> Result<Exit> {
        let (common, kind) = (self.common, Arc::new(self.kind));
        let request = Request {
            berth,
            connection,
            file: common.filename.as_deref().map(input::text).transpose()?,
            common,
            kind,
        };
        for _ in 1..ATTEMPTS {
            match request.attempt().await {
                Err(error) if matches!(error.downcast_ref(), Some(Error::Stale | Error::PlanChanged)) => {}
                outcome => return outcome,
            }
        }
        request.attempt().await
    }
}

impl<K: Kind> Request<'_, K> {
    async fn attempt(&self) -> Result<Exit> {
        let common = &self.common;
        let current = self.kind.read(self.berth).await?;
        let Some(drafted) = self.draft(&current)? else {
            // Even an empty save writes: it marks the Subscription as one that Berth looks after.
            return match common.wait {
                true => Ok(self.wait(&current.address, &Report::default()).await),
                false => Err(BadInput("say what to change. --help lists the flags.".to_owned()).into()),
            };
        };
        let preview = self
            .send(
                &drafted,
                WriteOptions {
                    dry_run: true,
                    with_fit: true,
                    with_export: common.export.is_some(),
                    confirmed: None,
                },
            )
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
        if !common.yes && !self.is_confirmed(&drafted, &preview).await? {
            return Ok(Exit::Unconfirmed);
        }
        // An interrupted save would leave some children without their parent's config.
        let stop = stop_on_signal()?;
        let confirmed = preview.confirmation_tag.filter(|_| !common.yes);
        let saved =
            self.send(&drafted, WriteOptions { with_fit: true, confirmed, ..WriteOptions::default() }).await;
        let saved = saved.map_err(|error| match error {
            Error::Cluster(_) => anyhow::Error::new(error).context("nothing was saved"),
            other => other.into(),
        })?;
        let summary =
            if saved.changes.is_empty() { "Nothing to change.".to_owned() } else { saved.summary() };
        let exit = self.show(&saved, summary)?;
        if let Some(undo) = &saved.undo {
            eprintln!("To undo it: {}", undo.command(self.connection));
        }
        match exit {
            Exit::Done if common.wait => Ok(stop
                .run_until_cancelled(self.wait(&current.address, &saved))
                .await
                .unwrap_or(Exit::TimedOut)),
            exit => Ok(exit),
        }
    }

    /// An answer holds only for the risks that were shown, and a question can stay open for long.
    async fn is_confirmed(&self, drafted: &Drafted<K::Edit>, preview: &Report) -> Result<bool> {
        if preview.risks().is_empty() {
            return Ok(true);
        }
        if !ask(preview)? {
            return Ok(false);
        }
        let now = self
            .send(drafted, WriteOptions { dry_run: true, with_fit: true, ..WriteOptions::default() })
            .await?;
        if now.risks().iter().any(|risk| !preview.risks().contains(risk)) {
            eprintln!("The plan has changed.");
            return Err(Error::PlanChanged.into());
        }
        Ok(true)
    }

    /// `None` where no change was asked for.
    fn draft(&self, current: &Current<K::View>) -> Result<Option<Drafted<K::Edit>>> {
        let Current { address, own, etag, .. } = current;
        let reading = self
            .file
            .as_deref()
            .map(|text| file::read(text, K::FIELDS, own))
            .transpose()?
            .unwrap_or_default();
        let flags = Flags {
            tolerations: self.common.toleration.clone(),
            node_selector: self.common.node_selector.clone(),
            ..Flags::default()
        };
        let Asked { edit, mut warnings } = self.kind.edit(flags, &reading, current)?;
        warnings.extend(reading.warnings_for(&address.namespace, &address.name, own));
        if !reading.left_out.is_empty() {
            warnings.push(format!(
                "A {} has no {}, so that is left out.",
                self.kind.kind(),
                text::list(&reading.left_out)
            ));
        }
        Ok(edit.map(|edit| Drafted { edit, address: address.clone(), etag: etag.clone(), warnings }))
    }

    async fn send(&self, drafted: &Drafted<K::Edit>, options: WriteOptions) -> Result<Report, Error> {
        let (Address { namespace, name }, etag) = (drafted.address.clone(), drafted.etag.clone());
        let target = Target { namespace, name, is_current: Box::new(move |stored| stored == etag), options };
        let mut report = self.berth.save(target, drafted.edit.clone()).await?.report;
        report.warnings.extend(drafted.warnings.iter().cloned());
        Ok(report)
    }

    fn show(&self, outcome: &Report, summary: String) -> Result<Exit> {
        let effects = outcome.effects().into_iter().filter(|_| self.common.dry_run == DryRun::Server);
        self.common
            .output
            .print(outcome, |it| report::lines(it).into_iter().chain(effects).chain([summary]).collect())?;
        if self.common.output == Format::Text {
            report::warn(&outcome.remarks());
        }
        Ok(if outcome.failures().next().is_none() { Exit::Done } else { Exit::Faults })
    }

    async fn wait(&self, address: &Address, saved: &Report) -> Exit {
        let subject = Arc::new((self.kind.clone(), address.clone(), saved.clone()));
        let awaited = self.berth.follow("wait", move |berth| {
            let subject = subject.clone();
            async move {
                let (kind, address, saved) = &*subject;
                kind.awaited(&berth, address, saved).await
            }
        });
        wait::until_running(awaited.map(Arc::unwrap_or_clone), self.common.timeout).await
    }
}

/// Asks on a terminal. Without one, the answer is no.
fn ask(preview: &Report) -> Result<bool> {
    report::lines(preview).iter().for_each(|line| anstream::eprintln!("{line}"));
    preview.risks().iter().for_each(|risk| eprintln!("{}", plain(risk)));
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
