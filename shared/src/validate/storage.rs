use std::collections::BTreeSet;

use k8s_openapi::api::core::v1::{Volume, VolumeMount};
use serde_json::Value;

use super::{Check, names};
use crate::{
    config::Config,
    json::{canonical_of, items, text_at},
    text::quote,
};

pub(super) fn volume(check: &mut Check, volume: &Volume) {
    check.name("name", names::dns_label(&volume.name));
    let sources = canonical_of(volume)
        .as_object()
        .map_or(0, |members| members.keys().filter(|key| *key != "name").count());
    if sources > 1 {
        check.fail("", "A volume has one source.");
    }
    if let Some(size) = volume
        .empty_dir
        .as_ref()
        .and_then(|it| it.size_limit.as_ref())
        .filter(|size| crate::quantity::parse(&size.0).is_none())
    {
        check.fail("emptyDir.sizeLimit", format!("{} is not a quantity, such as 512Mi.", quote(&size.0)));
    }
    let references = [
        volume.config_map.as_ref().map(|source| ("configMap.name", source.name.as_str())),
        volume
            .secret
            .as_ref()
            .map(|source| ("secret.secretName", source.secret_name.as_deref().unwrap_or_default())),
        volume
            .persistent_volume_claim
            .as_ref()
            .map(|source| ("persistentVolumeClaim.claimName", source.claim_name.as_str())),
    ];
    for (step, name) in references.into_iter().flatten() {
        check.name(step, names::object_name(name));
    }
}

pub(super) fn mount(check: &mut Check, mount: &VolumeMount) {
    if mount.mount_path.is_empty() {
        check.fail("mountPath", names::NameError::Empty);
    }
    check.name("name", names::dns_label(&mount.name));
    if mount
        .sub_path
        .as_deref()
        .is_some_and(|path| path.starts_with('/') || path.split('/').any(|step| step == ".."))
    {
        check.fail("subPath", "Give a path inside the volume, with no leading \"/\" and no \"..\".");
    }
}

/// Checks volumes and mounts against each other, where the edit changes either.
pub(super) fn relations(
    check: &mut Check,
    fields: &Config,
    stored: &Config,
    bundle_volumes: &BTreeSet<&str>,
) {
    let lists = ["volumes", "volumeMounts"].map(|name| (fields.0.get(name), stored.get(name)));
    if lists.iter().all(|(edited, stored)| edited.is_none() || edited == stored) {
        return;
    }
    let [volumes, mounts] = lists.map(|(edited, stored)| edited.or(stored).map_or(&[][..], items));
    unique(check, "volumes", volumes, "name");
    unique(check, "volumeMounts", mounts, "mountPath");
    check.each("volumeMounts", mounts, |check, mount| {
        let name = text_at(mount, "name");
        if !bundle_volumes.contains(name) && volumes.iter().all(|volume| text_at(volume, "name") != name) {
            check.fail("name", format!("There is no volume named {}.", quote(name)));
        }
    });
}

fn unique(check: &mut Check, list: &str, items: &[Value], key: &str) {
    let mut seen = BTreeSet::new();
    for (index, item) in items.iter().enumerate() {
        if !seen.insert(text_at(item, key)) {
            check.fail(&format!("{list}[{index}].{key}"), "This is given twice.");
        }
    }
}
