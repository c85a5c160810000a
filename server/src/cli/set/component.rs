//! `berth set component`.

use clap::Args;
use shared::{
    api::{ChangedKind, ComponentEdit, ComponentKind, ComponentView, Report},
    component_save::common_placement,
    flags::Flags,
    yaml::Reading,
};

use super::kind::{Address, Asked, Current, Kind};
use crate::{
    cli::arguments::{namespace_name, object_name},
    usecases::{Berth, ComponentName, ComponentSave, Error, Result},
};

#[derive(Args)]
#[command(after_help = "Examples:
  berth set component storagecluster/ocs-storagecluster --toleration node-role.kubernetes.io/infra --yes --wait
  berth set component monitoring/cluster --part prometheusK8s --node-selector node-role.kubernetes.io/infra=")]
pub struct ComponentFlags {
    /// As berth components lists it
    #[arg(value_name = "KIND/NAME", value_parser = component_name)]
    component: ComponentName,
    /// Its namespace [default: the one that has it]
    #[arg(short, long, value_parser = namespace_name)]
    namespace: Option<String>,
    /// Change only this part [default: every part that can take the change]
    #[arg(long, value_name = "PART", value_delimiter = ',')]
    part: Vec<String>,
}

fn component_name(typed: &str) -> std::result::Result<ComponentName, String> {
    let (kind, name) =
        typed.split_once('/').ok_or("expected KIND/NAME, such as ingresscontroller/default")?;
    Ok(ComponentName::new(
        ComponentKind::recognise(kind)?,
        "",
        &object_name(name).map_err(|error| error.to_string())?,
    ))
}

impl Kind for ComponentFlags {
    const FIELDS: &[&str] = &["tolerations", "nodeSelector"];

    type Edit = ComponentSave;
    type View = ComponentView;

    fn kind(&self) -> ChangedKind {
        ChangedKind::Component(self.component.kind)
    }

    async fn read(&self, berth: &Berth) -> Result<Current<ComponentView>> {
        let view = berth
            .component(&ComponentName { namespace: self.namespace.clone(), ..self.component.clone() })
            .await?;
        Ok(Current {
            address: Address { namespace: view.id.namespace.clone(), name: view.id.name.clone() },
            own: common_placement(&view.own_by_part().into_values().collect::<Vec<_>>()),
            etag: view.etag.clone(),
            view,
        })
    }

    fn edit(
        &self,
        flags: Flags,
        file: &Reading,
        current: &Current<ComponentView>,
    ) -> Result<Asked<ComponentSave>> {
        let (parts, warnings) =
            flags.edit_parts(&current.view.parts, &self.part, &file.config).map_err(Error::Invalid)?;
        // The command has asked already, or was told not to.
        let edit = (!parts.is_empty()).then(|| ComponentEdit {
            parts,
            confirm_rollout: true,
            ..ComponentEdit::default()
        });
        Ok(Asked { edit: edit.map(|edit| ComponentSave { kind: self.component.kind, edit }), warnings })
    }

    async fn awaited(&self, berth: &Berth, address: &Address, saved: &Report) -> Result<Vec<String>> {
        let name = ComponentName::new(self.component.kind, &address.namespace, &address.name);
        berth.awaited_pods(&name, saved.changes.first()).await
    }
}
