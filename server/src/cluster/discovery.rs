//! Which kinds of component the cluster serves, and in which versions.

use std::{
    collections::{BTreeSet, HashMap},
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use futures::{StreamExt, TryStreamExt, stream};
use shared::component::ComponentKind;

use super::{Cluster, ClusterError, lock};

/// Discovery can't be watched, so a live view asks again after this long.
const KEPT_FOR: Duration = Duration::from_secs(15);

/// Each question under way takes a connection, which a live view would then keep open beside its watches.
const AT_ONCE_WHILE_WATCHING: usize = 3;

type Names = Arc<BTreeSet<String>>;

/// One user's answers: an API version's resources, and the versions themselves under "".
#[derive(Default)]
pub(super) struct Discovered {
    by_version: Mutex<HashMap<&'static str, (Instant, Names)>>,
}

impl Cluster {
    /// Those of `kinds` that it serves, each in the first version of the table that it does.
    pub async fn served(&self, kinds: &[ComponentKind]) -> Result<Vec<ComponentKind>, ClusterError> {
        let is_core = |kind: &ComponentKind| !kind.row.api_version.contains('/');
        let versions = if kinds.iter().all(is_core) { Names::default() } else { self.discover("").await? };
        let wanted = || ComponentKind::versions().filter(|it| kinds.contains(it));
        let asked: BTreeSet<&str> =
            wanted().map(|it| it.row.api_version).filter(|it| versions.contains(*it)).collect();
        let questions: Vec<_> = asked.iter().map(|version| self.discover(version)).collect();
        let at_once = if self.watching.is_some() { AT_ONCE_WHILE_WATCHING } else { questions.len().max(1) };
        let answers: Vec<Names> = stream::iter(questions).buffered(at_once).try_collect().await?;
        let resources: HashMap<&str, Names> = asked.into_iter().zip(answers).collect();
        let is_served = |it: &ComponentKind| {
            resources.get(it.row.api_version).is_some_and(|all| all.contains(it.row.plural))
        };
        let mut served: Vec<ComponentKind> = wanted().filter(|it| is_core(it) || is_served(it)).collect();
        served.dedup();
        Ok(served)
    }

    async fn discover(&self, version: &'static str) -> Result<Names, ClusterError> {
        let known = lock(&self.mirrors.discovered.by_version).get(version).cloned();
        if let Some((_, names)) = known.filter(|(at, _)| self.watching.is_some() && at.elapsed() < KEPT_FOR) {
            return Ok(names);
        }
        let names: Names = Arc::new(if version.is_empty() {
            let groups = self.call(|| self.client.list_api_groups()).await?.groups;
            groups.into_iter().flat_map(|group| group.versions).map(|it| it.group_version).collect()
        } else {
            match self.call(|| self.client.list_api_group_resources(version)).await {
                Err(ClusterError::NotFound(_)) => BTreeSet::new(),
                found => found?.resources.into_iter().map(|it| it.name).collect(),
            }
        });
        lock(&self.mirrors.discovered.by_version).insert(version, (Instant::now(), names.clone()));
        Ok(names)
    }
}
