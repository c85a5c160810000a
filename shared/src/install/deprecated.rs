//! Names from earlier releases.
#![allow(deprecated)]

use serde_json::Value;

use crate::{
    lifecycle::{self, Install, Refusal, Removal, Site},
    objects::{Csv, Snapshot},
    write::{Attempt, Change},
};

#[deprecated = "use InstallContext"]
pub type Backstage = super::InstallContext;

#[deprecated = "use write::Write"]
#[derive(Clone, Debug)]
pub struct Step {
    pub object: Value,
    pub change: Change,
}

#[deprecated = "use lifecycle::plan_install"]
pub fn plan(request: &Install, site: &Site) -> Result<Vec<Step>, Refusal> {
    let writes = lifecycle::plan_install(request, site, &Attempt::default())?.writes;
    Ok(writes.into_iter().map(|it| Step { object: it.body().clone(), change: it.change }).collect())
}

#[deprecated = "use lifecycle::lone_csv_removal"]
pub fn csv_removal(snapshot: &Snapshot, csv: &Csv) -> Result<Removal, String> {
    lifecycle::lone_csv_removal(snapshot, csv).map_err(|blocker| blocker.existing.unwrap_or_default().1)
}
