//! Which kinds of component the cluster serves, and in which versions.

use std::{
    collections::{BTreeSet, HashMap},
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use shared::component::ComponentKind;

use super::{Cluster, ClusterError, lock};

/// Discovery can't be watched, so a live view asks again after this long.
const KEPT_FOR: Duration = Duration::from_secs(15);

type Names = Arc<BTreeSet<String>>;

/// One live view's answers: an API version's resources, and the versions themselves under "".
#[derive(Default)]
pub(super) struct Discovered {
    by_version: Mutex<HashMap<&'static str, (Instant, Names)>>,
}

impl Cluster {
    /// The versions of `kinds` whose API groups the cluster serves, in the table's order. A group may still lack a kind.
    pub async fn possible_versions(
        &self,
        kinds: &[ComponentKind],
    ) -> Result<Vec<ComponentKind>, ClusterError> {
        let groups = if kinds.iter().all(is_core) { Names::default() } else { self.discover("").await? };
        let wanted = ComponentKind::versions().filter(|it| kinds.contains(it));
        Ok(wanted.filter(|it| is_core(it) || groups.contains(it.row.api_version)).collect())
    }

    /// Whether it serves the kind in this very version.
    pub async fn serves_version(&self, kind: ComponentKind) -> Result<bool, ClusterError> {
        Ok(is_core(&kind) || self.discover(kind.row.api_version).await?.contains(kind.row.plural))
    }

    /// The kind in the first version of the table that the cluster serves.
    pub async fn served(&self, kind: ComponentKind) -> Result<Option<ComponentKind>, ClusterError> {
        for version in self.possible_versions(&[kind]).await? {
            if self.serves_version(version).await? {
                return Ok(Some(version));
            }
        }
        Ok(None)
    }

    async fn discover(&self, version: &'static str) -> Result<Names, ClusterError> {
        let answers = self.watching.as_ref().map(|it| &it.discovered.by_version);
        let known = answers.and_then(|all| lock(all).get(version).cloned());
        if let Some((_, names)) = known.filter(|(at, _)| at.elapsed() < KEPT_FOR) {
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
        if let Some(answers) = answers {
            lock(answers).insert(version, (Instant::now(), names.clone()));
        }
        Ok(names)
    }
}

fn is_core(kind: &ComponentKind) -> bool {
    !kind.row.api_version.contains('/')
}
