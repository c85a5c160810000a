//! OpenShift Virtualization, and hosted control planes.

use super::{MASTER, ROW, equal, exists, part};
use crate::component::row::{Group, Merge, Names, PartRow, PodNamespace, Row, Service};

/// The workloads of a KubeVirt's `infra`, and any others.
macro_rules! virt_infra_and {
    ($($other:literal),* $(,)?) => {
        &[
            "Deployment/virt-api",
            "Deployment/virt-controller",
            "Deployment/virt-exportproxy",
            "Deployment/virt-synchronization-controller",
            "Deployment/virt-template-apiserver",
            "Deployment/virt-template-controller",
            // The first pod of an install or an upgrade, under its new name and its old one.
            "Job/virt-operator-install-strategy-*",
            "Job/kubevirt-*",
            $($other),*
        ]
    };
}

const CONTROL_PLANE: &str = "node-role.kubernetes.io/control-plane";
const OWNED_BY_HYPERCONVERGED: Option<(&str, &str)> = Some(("hyperconverged", "hco-operator"));
const VIRT: &[&str] = virt_infra_and![];
const VMS_NEED_THE_HANDLER: &str = "VMs can't start or migrate while virt-api, virt-controller or their node's virt-handler restarts, and a node without virt-handler can't run any.";

const KUBEVIRT_INFRA: PartRow = PartRow {
    default_labels: &[CONTROL_PLANE, MASTER],
    built_in: &[exists(CONTROL_PLANE, "NoSchedule"), exists(MASTER, "NoSchedule")],
    merge: Merge::LostWithAnyField,
    defaults_for: VIRT,
    ..part("infra", "infra.nodePlacement", "KubeVirt's API and controller", VIRT)
};

const KUBEVIRT_WORKLOADS: PartRow = PartRow {
    serves: &[Service::RunsVms],
    ..part("workloads", "workloads.nodePlacement", "virt-handler", &["DaemonSet/virt-handler"])
};

const INFRA: PartRow = PartRow {
    governs: "The APIs and controllers of KubeVirt, CDI and the add-ons, and the console plugin",
    workloads: virt_infra_and![
        "Deployment/virt-template-validator",
        "Deployment/cdi-apiserver",
        "Deployment/cdi-deployment",
        "Deployment/cdi-uploadproxy",
        "Deployment/kubemacpool-*",
        "Deployment/kubevirt-console-plugin",
        "Deployment/kubevirt-apiserver-proxy",
        "Deployment/kubevirt-ipam-controller-manager",
        "Deployment/kubevirt-migration-controller",
        "Deployment/secondary-dns",
        "Deployment/aaq-server",
        "Deployment/aaq-controller",
        // It is a node agent, and still follows `infra`.
        "DaemonSet/wasp-agent",
    ],
    ..KUBEVIRT_INFRA
};

const WORKLOADS: PartRow = PartRow {
    governs: "virt-handler, the network agents and CDI's importers, but no VM",
    workloads: &[
        "DaemonSet/virt-handler",
        "DaemonSet/bridge-marker",
        "DaemonSet/kube-cni-linux-bridge-plugin",
        "DaemonSet/ovs-cni-*",
        "DaemonSet/multus",
    ],
    serves: &[Service::RunsVms, Service::ImportsVolumes],
    ..KUBEVIRT_WORKLOADS
};

const HYPERCONVERGED: Row = Row {
    name: "hyperconverged",
    title: "HyperConverged",
    group: Group::Virtualization,
    api_version: "hco.kubevirt.io/v1beta1",
    kind: "HyperConverged",
    plural: "hyperconvergeds",
    parts: &[INFRA, WORKLOADS],
    packages: &["kubevirt-hyperconverged", "community-kubevirt-hyperconverged"],
    disturbs: VMS_NEED_THE_HANDLER,
    ..ROW
};

pub(super) const ROWS: &[Row] = &[
    Row {
        api_version: "hco.kubevirt.io/v1",
        parts: &[
            PartRow { path: "deployment.nodePlacements.infra", ..INFRA },
            PartRow { path: "deployment.nodePlacements.workload", ..WORKLOADS },
        ],
        ..HYPERCONVERGED
    },
    HYPERCONVERGED,
    Row {
        name: "kubevirt",
        title: "KubeVirt",
        group: Group::Virtualization,
        api_version: "kubevirt.io/v1",
        kind: "KubeVirt",
        plural: "kubevirts",
        parts: &[KUBEVIRT_INFRA, KUBEVIRT_WORKLOADS],
        owner: OWNED_BY_HYPERCONVERGED,
        disturbs: VMS_NEED_THE_HANDLER,
        ..ROW
    },
    Row {
        name: "cdi",
        title: "CDI",
        group: Group::Virtualization,
        api_version: "cdi.kubevirt.io/v1beta1",
        kind: "CDI",
        plural: "cdis",
        names: Names::ClusterScoped,
        pod_namespace: PodNamespace::Fixed("cdi"),
        parts: &[
            part(
                "infra",
                "infra",
                "CDI's API, controller and upload proxy",
                &["Deployment/cdi-apiserver", "Deployment/cdi-deployment", "Deployment/cdi-uploadproxy"],
            ),
            PartRow {
                serves: &[Service::ImportsVolumes],
                ..part("workloads", "workload", "The pods that import, upload and clone volumes", &[])
            },
        ],
        owner: OWNED_BY_HYPERCONVERGED,
        disturbs: "Volumes can't be imported or uploaded while CDI restarts.",
        ..ROW
    },
    Row {
        name: "hostedcluster",
        title: "HostedCluster",
        group: Group::HostedControlPlanes,
        api_version: "hypershift.openshift.io/v1beta1",
        kind: "HostedCluster",
        plural: "hostedclusters",
        pod_namespace: PodNamespace::ControlPlane,
        parts: &[PartRow {
            built_in: &[
                equal("hypershift.openshift.io/control-plane", "true"),
                equal("hypershift.openshift.io/cluster", "{namespace}"),
            ],
            ..part(
                "controlPlane",
                "",
                "The control plane, but no VM",
                &["Deployment/*", "StatefulSet/*", "Job/featuregate-generator", "Job/olm-collect-profiles-*"],
            )
        }],
        packages: &["multicluster-engine"],
        disturbs: "That includes the tenant's etcd and API server, so its API can be cut off meanwhile. Its nodes keep running.",
        ..ROW
    },
];
