//! What a kind of object gives to `berth set`.

use clap::Args;
use shared::{
    api::{ChangedKind, Report},
    config::Config,
    flags::Flags,
    propagation::Propagate,
    yaml::Reading,
};

use crate::usecases::{Berth, Result, Saveable};

/// Implemented by the flags that only this kind has.
pub trait Kind: Args + Sync + 'static {
    const KIND: ChangedKind;
    /// The fields that a file may set; empty for all.
    const FIELDS: &[&str];
    type Edit: Saveable + Clone;

    /// The object that a typed name stands for.
    fn name(_: &Berth, _namespace: &str, typed: &str) -> impl Future<Output = Result<String>> {
        async { Ok(typed.to_owned()) }
    }

    fn current(berth: &Berth, namespace: &str, name: &str) -> impl Future<Output = Result<Current>>;

    /// Those of its flags that change config.
    fn config_flags(&self) -> Flags {
        Flags::default()
    }

    /// `fields` are what the flags and the file have changed. `None` where nothing is asked for.
    fn edit(&self, fields: Config, file: &Reading, current: &Current) -> Result<Option<Self::Edit>>;

    /// What doesn't run yet after a save.
    fn awaited(
        berth: &Berth,
        namespace: &str,
        name: &str,
        saved: &Report,
    ) -> impl Future<Output = Result<Vec<String>>> + Send;
}

/// What the flags are applied to.
pub struct Current {
    pub own: Config,
    pub propagate: Option<Propagate>,
    pub etag: String,
}
