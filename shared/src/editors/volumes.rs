use serde_json::{Value, json};

use super::Row;
use crate::{
    api::{EnvSources, SourceKind},
    json::{canonical, items, patched, text_at},
    validate::{self, FieldError},
};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum VolumeKind {
    #[default]
    ConfigMap,
    Secret,
    EmptyDir,
    Claim,
    /// A stored kind that has no inputs, and is kept.
    Other,
}

impl VolumeKind {
    pub const CHOICES: [Self; 4] = [Self::ConfigMap, Self::Secret, Self::EmptyDir, Self::Claim];

    pub fn label(self) -> &'static str {
        match self {
            Self::ConfigMap => "ConfigMap",
            Self::Secret => "Secret",
            Self::EmptyDir => "emptyDir",
            Self::Claim => "PVC",
            Self::Other => "Other",
        }
    }

    pub fn source_kind(self) -> Option<SourceKind> {
        SourceKind::ALL.into_iter().find(|kind| kind.name() == self.label())
    }

    /// Its member in a volume, and the member of that which has an input.
    fn members(self) -> (&'static str, &'static str) {
        match (self.source_kind(), self) {
            (Some(kind), _) => kind.volume_members(),
            (None, Self::Claim) => ("persistentVolumeClaim", "claimName"),
            (None, _) => ("emptyDir", "sizeLimit"),
        }
    }
}

/// One of `volumes`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct VolumeRow {
    pub name: String,
    pub kind: VolumeKind,
    /// The name of its source, or an emptyDir's size limit.
    pub source: String,
    /// What members without an input are taken from.
    base: Value,
    is_stored: bool,
}

impl VolumeRow {
    fn of(base: &Value, is_stored: bool) -> Self {
        let kind = VolumeKind::CHOICES
            .into_iter()
            .find(|kind| base.get(kind.members().0).is_some())
            .unwrap_or(VolumeKind::Other);
        let (member, input) = kind.members();
        Self {
            name: text_at(base, "name").to_owned(),
            kind,
            source: text_at(&base[member], input).to_owned(),
            base: base.clone(),
            is_stored,
        }
    }

    pub fn set_kind(&mut self, label: &str) {
        let kind =
            VolumeKind::CHOICES.into_iter().find(|kind| kind.label() == label).unwrap_or(VolumeKind::Other);
        if (kind == VolumeKind::EmptyDir) != (self.kind == VolumeKind::EmptyDir) {
            self.source.clear();
        }
        self.kind = kind;
    }

    pub fn volume(&self) -> Value {
        let (member, input) = self.kind.members();
        match self.kind {
            _ if self.is_untouched() => self.base.clone(),
            VolumeKind::Other => patched(self.base.clone(), &json!({"name": self.name.trim()})),
            _ => {
                let typed = Some(self.source.trim()).filter(|text| !text.is_empty());
                json!({"name": self.name.trim(), member: patched(self.base[member].clone(), &json!({input: typed}))})
            }
        }
    }

    /// What it has beyond its inputs.
    pub fn kept(&self) -> Option<String> {
        let (mut volume, (member, input)) = (self.volume(), self.kind.members());
        let rest = match self.kind {
            VolumeKind::Other => patched(volume, &json!({"name": null})),
            _ => patched(volume[member].take(), &json!({input: null})),
        };
        (!crate::json::is_empty(&rest)).then(|| rest.to_string())
    }
}

impl Row for VolumeRow {
    fn key(&self) -> String {
        self.name.trim().to_owned()
    }

    fn read(field: &Value) -> Vec<Self> {
        items(field).iter().map(|stored| Self::of(stored, true)).collect()
    }

    fn write<'a>(rows: impl Iterator<Item = &'a Self>) -> Value {
        rows.map(Self::volume).collect()
    }

    fn stored(&self) -> Option<&Value> {
        self.is_stored.then_some(&self.base)
    }

    fn is_untouched(&self) -> bool {
        *self == Self::of(&self.base, true)
    }

    fn is_blank(&self) -> bool {
        self.base.is_null() && self.name.trim().is_empty() && self.source.trim().is_empty()
    }

    fn duplicates(&self, other: &Self) -> bool {
        canonical(&self.volume()) == canonical(&other.volume())
    }

    fn faults(&self) -> Vec<FieldError> {
        let at_input = |fault: FieldError| {
            FieldError::new(if fault.field == "[0].name" { "name" } else { "source" }, fault.message)
        };
        validate::value("volumes", &json!([self.volume()])).into_iter().map(at_input).collect()
    }

    fn clash(&self, other: &Self) -> Option<FieldError> {
        (self.name.trim() == other.name.trim() && !self.duplicates(other))
            .then(|| FieldError::new("name", "This name is given twice."))
    }
}

/// One of `volumeMounts`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MountRow {
    pub name: String,
    pub path: String,
    pub sub_path: String,
    pub read_only: bool,
    stored: Option<Value>,
}

impl MountRow {
    fn from_stored(stored: &Value) -> Self {
        let [name, path, sub_path] =
            ["name", "mountPath", "subPath"].map(|key| text_at(stored, key).to_owned());
        Self { name, path, sub_path, read_only: stored["readOnly"] == true, stored: Some(stored.clone()) }
    }

    fn mount(&self) -> Value {
        let stored = self.stored.clone().unwrap_or_default();
        let sub_path = Some(self.sub_path.trim()).filter(|text| !text.is_empty());
        let typed = json!({"name": self.name.trim(), "mountPath": self.path.trim(), "subPath": sub_path, "readOnly": self.read_only.then_some(true)});
        if self.is_untouched() { stored } else { patched(stored, &typed) }
    }
}

impl Row for MountRow {
    fn key(&self) -> String {
        self.path.trim().to_owned()
    }

    fn read(field: &Value) -> Vec<Self> {
        items(field).iter().map(Self::from_stored).collect()
    }

    fn write<'a>(rows: impl Iterator<Item = &'a Self>) -> Value {
        rows.map(Self::mount).collect()
    }

    fn stored(&self) -> Option<&Value> {
        self.stored.as_ref()
    }

    fn is_untouched(&self) -> bool {
        self.stored.as_ref().is_some_and(|stored| *self == Self::from_stored(stored))
    }

    fn is_blank(&self) -> bool {
        !self.is_untouched()
            && [&self.name, &self.path, &self.sub_path].iter().all(|text| text.trim().is_empty())
    }

    fn duplicates(&self, other: &Self) -> bool {
        canonical(&self.mount()) == canonical(&other.mount())
    }

    fn faults(&self) -> Vec<FieldError> {
        let at_input =
            |fault: FieldError| FieldError::new(fault.field.trim_start_matches("[0]."), fault.message);
        validate::value("volumeMounts", &json!([self.mount()])).into_iter().map(at_input).collect()
    }

    fn clash(&self, other: &Self) -> Option<FieldError> {
        (self.path.trim() == other.path.trim() && !self.duplicates(other))
            .then(|| FieldError::new("mountPath", "This path is given twice."))
    }
}

/// The volume and mount that make a Red Hat base image trust the CA bundle in a ConfigMap. It picks
/// the ConfigMap where only one has the key that OpenShift injects the bundle under.
pub fn trusted_ca(sources: &EnvSources) -> (VolumeRow, MountRow) {
    const KEY: &str = "ca-bundle.crt";
    let holders: Vec<_> =
        sources.config_maps.iter().flatten().filter(|it| it.keys.iter().any(|key| key == KEY)).collect();
    let name = if let [only] = holders[..] { only.name.as_str() } else { "" };
    let volume = json!({"name": "trusted-ca", "configMap": {"name": name, "items": [{"key": KEY, "path": "tls-ca-bundle.pem"}]}});
    let mount =
        json!({"name": "trusted-ca", "mountPath": "/etc/pki/ca-trust/extracted/pem", "readOnly": true});
    (VolumeRow::of(&volume, false), MountRow { stored: None, ..MountRow::from_stored(&mount) })
}
