//! Retrying a namespace's stuck unpack Jobs, on the write path.

use std::sync::Arc;

use shared::{
    api::StuckJobs,
    component_save::{RetryUnpackJobs, plan_retry, stuck_jobs},
    objects::{Job, Object, UnpackPod},
    write::{Attempt, Plan},
};

use crate::usecases::{
    Berth, Result, Target,
    write::{Read, Saveable, Workloads},
};

type JobsAndPods = (Vec<Arc<Job>>, Vec<Arc<UnpackPod>>);

impl Berth {
    pub async fn stuck_jobs(&self, namespace: &str) -> Result<StuckJobs> {
        let (jobs, pods) = self.jobs_and_pods(namespace).await?;
        Ok(StuckJobs {
            names: stuck_jobs(&jobs, &pods).into_iter().map(|(job, _)| job.name().to_owned()).collect(),
        })
    }

    async fn jobs_and_pods(&self, namespace: &str) -> Result<JobsAndPods> {
        Ok(tokio::try_join!(self.cluster.list(Some(namespace)), self.cluster.list(Some(namespace)))?)
    }
}

impl Saveable for RetryUnpackJobs {
    type Object = ();
    type Context = JobsAndPods;

    async fn read(&self, berth: &Berth, target: &Target, _: Option<&JobsAndPods>) -> Result<Read<Self>> {
        Ok(Read { object: Arc::new(()), context: berth.jobs_and_pods(&target.namespace).await? })
    }

    /// Each deletion is guarded by its Job's uid.
    fn etag(&self, (): &()) -> String {
        String::new()
    }

    fn plan(&self, Read { context: (jobs, pods), .. }: &Read<Self>, _: &Attempt) -> Result<Plan> {
        Ok(plan_retry(jobs, pods))
    }

    fn workloads(&self, _: &Read<Self>) -> Option<Workloads> {
        None
    }
}
