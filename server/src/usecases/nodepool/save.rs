//! A NodePool on the write path.

use shared::{
    api::PlacementEdit,
    nodepool,
    objects::{HostedCluster, Hosting, NodePool},
    write::{Attempt, Plan},
};

use super::workload_source;
use crate::{
    cluster::ClusterError,
    usecases::{
        Berth, Error, Result, Target,
        write::{Read, Saveable, Workloads},
    },
};

impl Saveable for PlacementEdit {
    type Object = NodePool;
    type Context = Hosting;

    async fn read(&self, berth: &Berth, target: &Target, _: Option<&Hosting>) -> Result<Read<Self>> {
        let (object, hosting) = berth.pool_among_neighbours(&target.namespace, &target.name).await?;
        berth.require_readable(|it| {
            it.is_named::<HostedCluster>(&target.namespace, &object.spec.cluster_name)
        })?;
        match hosting.missing_right() {
            Some(cause) => Err(ClusterError::Forbidden(cause.to_owned()).into()),
            None => Ok(Read { object, context: hosting }),
        }
    }

    fn etag(&self, pool: &NodePool) -> String {
        nodepool::etag(pool)
    }

    fn plan(&self, Read { object: pool, context: hosting }: &Read<Self>, attempt: &Attempt) -> Result<Plan> {
        nodepool::plan_edit(pool, hosting.cluster_of(pool), self, attempt).map_err(Error::Invalid)
    }

    fn workloads(&self, Read { object: pool, context: hosting }: &Read<Self>) -> Option<Workloads> {
        (!hosting.is_external(pool)).then(|| Workloads {
            namespace: pool.vm_namespace(),
            all: workload_source(pool, hosting).with_isolation(self.isolate).workloads(&self.fields, None),
        })
    }
}
