//! What a kind of object gives to `berth set`.

use clap::Args;
use shared::{
    api::{ChangedKind, Report},
    config::Config,
    flags::Flags,
    yaml::Reading,
};

use crate::usecases::{Berth, Result, Saveable};

/// Implemented by the object's name and the flags that only this kind has.
pub trait Kind: Args + Send + Sync + 'static {
    /// The fields that a file may set; empty for all.
    const FIELDS: &[&str];

    type Edit: Saveable + Clone;
    /// The object as it is now.
    type View;

    fn kind(&self) -> ChangedKind;

    fn read(&self, berth: &Berth) -> impl Future<Output = Result<Current<Self::View>>>;

    /// `flags` are those that every kind has.
    fn edit(&self, flags: Flags, file: &Reading, current: &Current<Self::View>) -> Result<Asked<Self::Edit>>;

    /// What doesn't run yet after a save.
    fn awaited(
        &self,
        berth: &Berth,
        address: &Address,
        saved: &Report,
    ) -> impl Future<Output = Result<Vec<String>>> + Send;
}

/// The object that a typed name has turned out to stand for.
#[derive(Clone)]
pub struct Address {
    pub namespace: String,
    pub name: String,
}

/// What the flags are applied to.
pub struct Current<V> {
    pub address: Address,
    pub own: Config,
    pub etag: String,
    pub view: V,
}

pub struct Asked<E> {
    /// `None` where no change is asked for.
    pub edit: Option<E>,
    pub warnings: Vec<String>,
}
