//! Objects that Argo CD or Flux keeps in step with Git.

pub use crate::objects::ARGO_MANAGER;
use crate::objects::Object;

/// `app.kubernetes.io/instance` proves nothing by itself: Helm charts set it too.
fn keeper(object: &impl Object) -> Option<String> {
    let tracked =
        object.annotation("argocd.argoproj.io/tracking-id").map(|id| id.split(':').next().unwrap_or(id));
    let mut managers =
        object.metadata().managed_fields.iter().flatten().filter_map(|entry| entry.manager.as_deref());
    let is_applied = managers.any(|manager| manager.starts_with(ARGO_MANAGER));
    let application = tracked
        .or(object.label("argocd.argoproj.io/instance"))
        .or(object.label("app.kubernetes.io/instance").filter(|_| is_applied));
    let flux = |kind, label| object.label(label).map(|name| format!("Flux ({kind} {name})"));
    application
        .map(|name| format!("Argo CD (application {name})"))
        .or_else(|| is_applied.then(|| "Argo CD".to_owned()))
        .or_else(|| flux("Kustomization", "kustomize.toolkit.fluxcd.io/name"))
        .or_else(|| flux("HelmRelease", "helm.toolkit.fluxcd.io/name"))
}

pub fn warning(object: &impl Object) -> Option<String> {
    let keeper = keeper(object)?;
    Some(format!(
        "{keeper} manages {}, and will undo an edit that is not in Git. Export the change, and commit it.",
        object.name()
    ))
}
