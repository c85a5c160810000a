//! The Jobs in which OLM unpacks bundles.

use super::{Cause, FindingKind, Grace, Survey, pod_fault};
use crate::objects::{InstallPlan, Object, Subscription, UnpackPod, time_of};

/// For a Subscription that waits for a bundle.
pub(super) fn fault(
    subscription: &Subscription,
    plan: Option<&InstallPlan>,
    survey: &Survey,
) -> Option<Cause> {
    let namespace = &subscription.spec.source_namespace;
    let jobs = || survey.unpack_pods.iter().filter(|it| it.namespace() == namespace);
    let is_own = |job: &UnpackPod| {
        let mut planned = plan.iter().flat_map(|plan| &plan.status.bundle_lookups);
        job.image.as_ref().is_some_and(|image| {
            planned.any(|it| it.path == *image) || names_package(image, &subscription.spec.package)
        })
    };
    let cause = |job: &UnpackPod, remark: &str| {
        let fault = pod_fault(&job.pod, "", survey.clock)?;
        let kind = if job.pod.unmet.is_some() { FindingKind::UnpackStuck } else { FindingKind::UnpackFailed };
        let image = job.image.as_deref().unwrap_or("a bundle");
        Some(Cause::new(
            kind,
            namespace,
            format!("OLM can't unpack {image}{remark} in {namespace}. {}", fault.message),
        ))
    };
    if let Some(own) = jobs().filter(|job| is_own(job)).find_map(|job| cause(job, "")) {
        return Some(own);
    }

    // A dependency's Job has nothing that names the Subscription. It can only be one that no other Subscription accounts for.
    let unpacking = subscription.condition("BundleUnpacking");
    let has_waited = unpacking.is_some_and(|it| {
        survey
            .clock
            .is_past(Grace::Reaction, time_of(&it.last_transition_time).or(subscription.creation_time()))
    });
    let is_of_another = |image: &str| {
        survey
            .snapshots
            .values()
            .flat_map(|it| &it.subscriptions)
            .any(|it| names_package(image, &it.spec.package))
    };
    let is_own_running = jobs().any(|job| is_own(job) && job.pod.is_live());
    jobs().find_map(|job| match &job.image {
        None => cause(job, "").filter(|_| job.pod.unmet.is_some()),
        Some(image) if has_waited && !is_own_running && !is_of_another(image) => {
            cause(job, ", which may be a dependency,")
        }
        Some(_) => None,
    })
}

/// As `example.com/odf/odf-operator-bundle@sha256:…` and `example.com/odf-operator.v4.20.0` name `odf-operator`.
fn names_package(image: &str, package: &str) -> bool {
    let repository =
        image.rsplit('/').next().and_then(|last| last.split([':', '@']).next()).unwrap_or_default();
    repository.strip_prefix(package).is_some_and(|rest| {
        ["", "-bundle", "-operator-bundle", "-metadata"].contains(&rest) || rest.starts_with(".v")
    })
}
