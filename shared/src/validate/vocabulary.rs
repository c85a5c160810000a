//! The names of config's fields at every depth, to tell what a misspelt one was meant to be.

pub use crate::config::FIELDS;

const MEMBERS: &str = "key operator value effect tolerationSeconds name valueFrom configMapKeyRef secretKeyRef fieldRef \
    resourceFieldRef fieldPath resource containerName divisor optional prefix configMapRef secretRef requests limits claims \
    configMap secret secretName emptyDir persistentVolumeClaim claimName items path mode defaultMode medium sizeLimit \
    projected hostPath mountPath subPath subPathExpr readOnly nodeAffinity podAffinity podAntiAffinity \
    requiredDuringSchedulingIgnoredDuringExecution preferredDuringSchedulingIgnoredDuringExecution nodeSelectorTerms \
    matchExpressions matchFields matchLabels values weight preference podAffinityTerm labelSelector namespaces \
    namespaceSelector topologyKey apiVersion kind metadata spec priority match exclude packages config propagate";

fn members() -> impl Iterator<Item = &'static str> {
    MEMBERS.split_whitespace()
}

/// The known name that differs from `typed` at most in letter case.
pub fn respelt(typed: &str) -> Option<&'static str> {
    FIELDS.into_iter().chain(members()).find(|known| known.eq_ignore_ascii_case(typed))
}

fn nearest<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let lower = Some(typed.to_lowercase()).filter(|typed| typed.len() < 64)?;
    let distances = known
        .filter(|known| *known != typed)
        .map(|known| (strsim::osa_distance(&lower, &known.to_lowercase()), known));
    distances.min().filter(|(distance, known)| *distance <= (known.len() / 3).max(1)).map(|(_, known)| known)
}

pub fn nearest_field(typed: &str) -> Option<&'static str> {
    nearest(typed, FIELDS.into_iter())
}

/// A known name is only in the wrong place, and gets no suggestion.
pub fn unknown_member(typed: &str) -> String {
    match nearest(typed, members()).filter(|_| members().all(|known| known != typed)) {
        Some(meant) => format!("Unknown field. Write {meant}."),
        None => "Unknown field.".to_owned(),
    }
}
