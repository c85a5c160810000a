//! What HyperShift renders a pool's VM template from, and the placement that comes of it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    AnnotationError, JSON_PATCH, PatchError, decode,
    evaluate::{Author, Evaluation, FIELDS},
    isolates,
    isolation::{Neighbour, occupied},
    patch::{self, Operation},
    size,
};
use crate::{
    config::{Config, Field, Labels, Part},
    objects::{Demand, HostedCluster, Hosting, NodePool, Object, POOL_LABEL},
    quantity::{self, Amounts},
    scheduling::{KVM, SCHEDULABLE},
    text::quote,
};

/// HyperShift puts it on new pools. Older ones spread their VMs by anti-affinity.
const SPREADS_BY_TOPOLOGY: &str =
    "hypershift.openshift.io/nodepool-supports-kubevirt-topology-spread-constraints";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Template {
    pub cluster_patch: Option<String>,
    pub pool_patch: Option<String>,
    pub node_selector: Labels,
    pub native: Vec<Value>,
    pub base_affinity: Option<Value>,
    /// Empty where the HostedCluster is missing.
    pub infra_id: String,
    /// The least that a VM's pod requests.
    pub requests: Amounts,
    #[serde(default)]
    pub cores: u32,
    /// Empty where the pool names none.
    #[serde(default)]
    pub architecture: String,
    /// `None` where other clusters' VMs are not known.
    #[serde(default)]
    pub neighbours: Option<Vec<Neighbour>>,
}

#[derive(Clone, Debug)]
pub struct Rendered {
    /// What the VMs get, or why HyperShift can't read the result.
    pub effective: Result<Config, String>,
    /// The tolerations that the pool adds, and the selector in its spec.
    pub own: Config,
    /// What the HostedCluster's patch gives by itself.
    pub inherited: Config,
    /// Tolerations of the HostedCluster that the pool's patch takes away.
    pub hidden: Vec<Value>,
    pub isolate: bool,
    /// What the annotations say in vain.
    pub mistakes: Vec<String>,
    pub(super) operations: Vec<Operation>,
    pub(super) evaluation: Evaluation,
}

impl Template {
    pub fn of(pool: &NodePool, cluster: Option<&HostedCluster>) -> Self {
        let machine = &pool.spec.platform.kubevirt;
        let spread = json!({"podAntiAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": [{
            "weight": 100,
            "podAffinityTerm": {
                "labelSelector": {"matchExpressions": [{"key": POOL_LABEL, "operator": "In", "values": [pool.name()]}]},
                "topologyKey": "kubernetes.io/hostname",
            },
        }]}});
        // KubeVirt overcommits CPU tenfold unless the pool is guaranteed.
        let per_core = if machine.compute.qos_class == "Guaranteed" { 1000.0 } else { 100.0 };
        let mut requests = Amounts::from([
            (KVM.to_owned(), 1000.0),
            ("cpu".to_owned(), f64::from(machine.compute.cores) * per_core),
        ]);
        requests
            .extend(quantity::millis(&machine.compute.memory.0).map(|memory| ("memory".to_owned(), memory)));
        for device in &machine.host_devices {
            *requests.entry(device.device_name.clone()).or_default() +=
                f64::from(device.count.unwrap_or(1)) * 1000.0;
        }
        Self {
            cluster_patch: cluster.and_then(|cluster| cluster.annotation(JSON_PATCH)).map(str::to_owned),
            pool_patch: pool.annotation(JSON_PATCH).map(str::to_owned),
            node_selector: machine.node_selector.clone(),
            native: machine.tolerations.clone(),
            base_affinity: pool.annotation(SPREADS_BY_TOPOLOGY).is_none().then_some(spread),
            infra_id: cluster.map(|cluster| cluster.spec.infra_id.clone()).unwrap_or_default(),
            requests,
            cores: machine.compute.cores,
            architecture: pool.spec.arch.clone(),
            neighbours: None,
        }
    }

    /// Applies both annotations.
    pub fn evaluate(&self) -> Result<Rendered, AnnotationError> {
        self.evaluate_with(parse(Author::Pool, &self.pool_patch)?)
    }

    /// With `operations` in place of the pool's annotation.
    pub(super) fn evaluate_with(&self, operations: Vec<Operation>) -> Result<Rendered, AnnotationError> {
        let base = Config::placement_in(
            &json!({"nodeSelector": self.node_selector, "tolerations": self.native, "affinity": self.base_affinity}),
        );
        let mut evaluation = Evaluation::new(json!(base));
        let of_cluster = parse(Author::Cluster, &self.cluster_patch)?;
        evaluation.run(Author::Cluster, &of_cluster).map_err(|fault| blame(Author::Cluster, fault))?;
        // HyperShift decodes the template after each patch.
        let mut inherited =
            decode::placement(evaluation.spec()).map_err(|fault| blame(Author::Cluster, fault))?;
        inherited
            .set_values(Part::Tolerations, evaluation.tolerations_where(|author| author == Author::Cluster));
        inherited.0.retain(|name, value| base.get(name) != Some(value));
        evaluation.run(Author::Pool, &operations).map_err(|fault| blame(Author::Pool, fault))?;

        let effective =
            decode::placement(evaluation.spec()).map_err(|fault| blame(Author::Pool, fault).to_string());
        let own = evaluation.tolerations_where(|author| author != Author::Cluster);
        let kept = evaluation.tolerations_where(|author| author == Author::Cluster);
        Ok(Rendered {
            own: Config::placement_in(&json!({"nodeSelector": self.node_selector, "tolerations": own})),
            hidden: inherited
                .values(Part::Tolerations)
                .iter()
                .filter(|it| !kept.contains(it))
                .cloned()
                .collect(),
            isolate: effective
                .iter()
                .filter_map(|it| it.get(Field::Affinity.name()))
                .any(|it| isolates(it, &self.infra_id)),
            mistakes: mistakes(&evaluation, of_cluster.iter().chain(&operations)),
            effective,
            inherited,
            operations,
            evaluation,
        })
    }

    /// Of the pod that KubeVirt makes for a VM with this placement.
    pub fn demand(&self, effective: &Config) -> Demand {
        let annotations = [&self.cluster_patch, &self.pool_patch].into_iter().flatten();
        let operations: Vec<Operation> =
            annotations.flat_map(|text| patch::parse(text).unwrap_or_default()).collect();
        let has_term = effective.get(Field::Affinity.name()).is_some_and(|it| isolates(it, &self.infra_id));
        let mut demand = Demand {
            containers: vec![size::patched(self.requests.clone(), self.cores, &operations)],
            occupied: occupied(self.neighbours.as_deref().unwrap_or_default(), has_term),
            ..Demand::default()
        }
        .configured(effective);
        demand.selector.insert(SCHEDULABLE.to_owned(), true.to_string());
        if !self.architecture.is_empty() {
            demand
                .selector
                .entry("kubernetes.io/arch".to_owned())
                .or_insert_with(|| self.architecture.clone());
        }
        demand
    }
}

impl Evaluation {
    pub(super) fn tolerations_where(&self, test: fn(Author) -> bool) -> Vec<Value> {
        let all = self.tolerations().iter().zip(&self.origins);
        all.filter(|(_, (author, _))| test(*author)).map(|(written, _)| decode::toleration(written)).collect()
    }
}

fn parse(author: Author, annotation: &Option<String>) -> Result<Vec<Operation>, AnnotationError> {
    annotation.as_deref().map_or(Ok(Vec::new()), patch::parse).map_err(|fault| blame(author, fault))
}

fn blame(author: Author, fault: PatchError) -> AnnotationError {
    AnnotationError { kind: author.kind(), fault }
}

fn mistakes<'a>(evaluation: &Evaluation, operations: impl Iterator<Item = &'a Operation>) -> Vec<String> {
    let is_astray = |operation: &&Operation| {
        operation.path.iter().take(patch::SPEC.len()).any(|step| FIELDS.contains(&step.as_str()))
    };
    let paths = operations.filter(is_astray).map(|operation| {
        format!(
            "HyperShift ignores the path {}. Placement is under /spec/template/spec.",
            quote(&operation.pointer())
        )
    });
    let members = evaluation.tolerations().iter().flat_map(decode::ignored_members);
    paths
        .chain(members.map(|name| {
            format!("A toleration has the unknown field {}, which HyperShift drops.", quote(name))
        }))
        .collect()
}

impl Hosting {
    pub fn template(&self, pool: &NodePool) -> Template {
        Template::of(pool, self.cluster_of(pool))
    }

    /// [`Self::template`], with what node fit needs to count isolation.
    pub fn template_among_neighbours(&self, pool: &NodePool) -> Template {
        Template { neighbours: self.neighbours_of(&pool.vm_namespace()), ..self.template(pool) }
    }
}
