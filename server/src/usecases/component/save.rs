//! A component on the write path.

use shared::{
    api::{ComponentEdit, ComponentKind},
    component::Component,
    component_save::{self, ComponentForecast, Surroundings},
    objects::ComponentObject,
    write::{Attempt, Plan},
};

use super::ComponentName;
use crate::usecases::{
    Berth, Error, Result, Target,
    write::{Read, Saveable, Workloads},
};

#[derive(Clone)]
pub struct ComponentSave {
    pub kind: ComponentKind,
    pub edit: ComponentEdit,
}

impl ComponentSave {
    fn component(&self, read: &Read<Self>) -> Component {
        Component::new(self.kind, read.object.clone())
    }
}

impl Saveable for ComponentSave {
    type Object = ComponentObject;
    type Context = Surroundings;

    async fn read(
        &self,
        berth: &Berth,
        target: &Target,
        earlier: Option<&Surroundings>,
    ) -> Result<Read<Self>> {
        let component =
            berth.find_component(&ComponentName::new(self.kind, &target.namespace, &target.name)).await?;
        let context = match earlier {
            Some(context) => context.clone(),
            None => {
                let namespace = &component.placement.pod_namespace;
                let (inventory, nodes) =
                    tokio::try_join!(berth.pods_of(&component), berth.read_nodes(Some(namespace)))?;
                Surroundings { inventory, admission: nodes.admission_in(namespace), fleet: nodes.fleet }
            }
        };
        Ok(Read { object: component.object, context })
    }

    fn etag(&self, object: &ComponentObject) -> String {
        component_save::etag(&Component::new(self.kind, object.clone().into()))
    }

    fn plan(&self, read: &Read<Self>, attempt: &Attempt) -> Result<Plan> {
        component_save::plan_edit(&self.component(read), &self.edit, &read.context, attempt)
            .map_err(Error::Invalid)
    }

    /// A namespace's defaults add to pods that Berth doesn't know.
    fn workloads(&self, read: &Read<Self>) -> Option<Workloads> {
        let component = self.component(read);
        (!self.kind.is_namespace()).then(|| Workloads {
            all: ComponentForecast::new(&component, &read.context.inventory).workloads(&self.edit),
            namespace: component.placement.pod_namespace,
        })
    }

    async fn check(&self, berth: &Berth, read: &Read<Self>, plan: &Plan) -> Result<Vec<String>> {
        if !component_save::adds_default_tolerations(plan) {
            return Ok(Vec::new());
        }
        let namespace = self.component(read).placement.pod_namespace;
        match berth.cluster.dry_run_pod(&namespace, &component_save::probe_pod()).await {
            Ok(admitted) => {
                component_save::check_probe(&admitted).map(|()| Vec::new()).map_err(Error::Invalid)
            }
            Err(error) => Ok(vec![format!(
                "Berth could not check that this cluster honours default tolerations, as OpenShift does. The dry run of a pod failed: {error}"
            )]),
        }
    }
}
