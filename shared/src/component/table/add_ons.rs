//! What optional operators run.

use super::{MASTER, ON_EVERY_NODE, ROW, exists, part};
use crate::component::row::{Merge, Names, PartRow, PodNamespace, Row, Selector};

/// One key of a LokiStack's `spec.template`.
macro_rules! loki {
    ($key:literal, $governs:literal, $workload:literal) => {
        part($key, concat!("template.", $key), $governs, &[$workload])
    };
}

/// What a hub places through its multicluster engine. A Subscription places the engine's operator.
const ENGINE: &[&str] = &[
    "Deployment/*-controller",
    "Deployment/*-controller-manager",
    "Deployment/cluster*",
    "Deployment/console-mce-console",
    "Deployment/discovery-operator",
    "Deployment/hive-operator",
    "Deployment/hypershift-addon-manager",
    "Deployment/image-based-install-operator",
    "Deployment/infrastructure-operator",
    "Deployment/managedcluster-import-*",
    "Deployment/mce-*",
    "Deployment/ocm-*",
];

pub(super) const ROWS: &[Row] = &[
    Row {
        name: "gitopsservice",
        title: "GitopsService",
        api_version: "pipelines.openshift.io/v1alpha1",
        kind: "GitopsService",
        plural: "gitopsservices",
        names: Names::ClusterScoped,
        pod_namespace: PodNamespace::Fixed("openshift-gitops"),
        parts: &[part(
            "gitops",
            "",
            "The default Argo CD, the backend and the console plugin",
            &[
                "Deployment/cluster",
                "Deployment/gitops-plugin",
                "Deployment/openshift-gitops-*server",
                "Deployment/openshift-gitops-*-controller",
                "Deployment/openshift-gitops-redis*",
                "StatefulSet/openshift-gitops-*",
            ],
        )],
        packages: &["openshift-gitops-operator"],
        disturbs: "Argo CD syncs nothing until it runs again.",
        ..ROW
    },
    Row {
        name: "lokistack",
        title: "LokiStack",
        api_version: "loki.grafana.com/v1",
        kind: "LokiStack",
        plural: "lokistacks",
        parts: &[
            loki!("compactor", "The compactor", "StatefulSet/{name}-compactor"),
            loki!("distributor", "The distributors", "Deployment/{name}-distributor"),
            loki!("ingester", "The ingesters", "StatefulSet/{name}-ingester"),
            loki!("querier", "The queriers", "Deployment/{name}-querier"),
            loki!("queryFrontend", "The query front end", "Deployment/{name}-query-frontend"),
            loki!("gateway", "The gateway", "Deployment/{name}-gateway"),
            loki!("indexGateway", "The index gateway", "StatefulSet/{name}-index-gateway"),
            loki!("ruler", "The ruler", "StatefulSet/{name}-ruler"),
        ],
        packages: &["loki-operator"],
        disturbs: "Logs can't be stored or searched meanwhile, and a pod with a local volume can't move.",
        ..ROW
    },
    Row {
        name: "clusterlogforwarder",
        title: "ClusterLogForwarder",
        api_version: "observability.openshift.io/v1",
        kind: "ClusterLogForwarder",
        plural: "clusterlogforwarders",
        parts: &[PartRow {
            selector: ON_EVERY_NODE,
            built_in: &[
                exists(MASTER, "NoSchedule"),
                exists("node.kubernetes.io/disk-pressure", "NoSchedule"),
            ],
            ..part("collector", "collector", "The log collector on each node", &["DaemonSet/{name}"])
        }],
        packages: &["cluster-logging"],
        disturbs: "A node that the collector leaves sends no more logs, and nothing reports that.",
        ..ROW
    },
    Row {
        name: "clusterpolicy",
        title: "NVIDIA ClusterPolicy",
        api_version: "nvidia.com/v1",
        kind: "ClusterPolicy",
        plural: "clusterpolicies",
        names: Names::ClusterScoped,
        pod_namespace: PodNamespace::FromStatus("nvidia-gpu-operator"),
        parts: &[PartRow {
            selector: Selector::Never("The GPU operator chooses their nodes by labels of its own."),
            default_selector: &[("nvidia.com/gpu.present", "true")],
            built_in: &[exists("nvidia.com/gpu", "NoSchedule")],
            merge: Merge::Lost,
            ..part(
                "daemonsets",
                "daemonsets",
                "The driver, the device plugin and the other agents",
                // Other kinds place the DaemonSets of an NVIDIADriver and those for DRA.
                &[
                    "DaemonSet/nvidia-*-daemonset",
                    "DaemonSet/nvidia-driver-daemonset-*",
                    "DaemonSet/nvidia-vgpu-manager-daemonset-*",
                    "DaemonSet/nvidia-*-manager",
                    "DaemonSet/nvidia-*-exporter",
                    "DaemonSet/nvidia-dcgm",
                    "DaemonSet/nvidia-device-plugin-mps-control-daemon",
                    "DaemonSet/nvidia-operator-validator",
                    "DaemonSet/nvidia-sandbox-validator",
                    "DaemonSet/gpu-feature-discovery",
                ],
            )
        }],
        packages: &["gpu-operator-certified"],
        disturbs: "GPU pods can't start meanwhile. The operator can also restart the driver, and evict GPU pods for that.",
        ..ROW
    },
    Row {
        name: "multiclusterhub",
        title: "MultiClusterHub",
        api_version: "operator.open-cluster-management.io/v1",
        kind: "MultiClusterHub",
        plural: "multiclusterhubs",
        parts: &[PartRow {
            built_in: &[exists("node-role.kubernetes.io/infra", "NoSchedule")],
            merge: Merge::Lost,
            elsewhere: &[
                ("multicluster-engine", ENGINE),
                ("open-cluster-management-hub", &["Deployment/cluster-manager-*"]),
                ("open-cluster-management-backup", &["Deployment/cluster-backup-chart-*"]),
            ],
            ..part(
                "hub",
                "",
                "The hub's components, and the multicluster engine's",
                &[
                    "Deployment/console-chart-*",
                    "Deployment/acm-cli-downloads",
                    "Deployment/grc-*",
                    "Deployment/insights-*",
                    "Deployment/klusterlet-addon-*",
                    "Deployment/mtv-integrations-controller",
                    "Deployment/multicluster-integrations",
                    "Deployment/multicluster-observability-operator",
                    "Deployment/multicluster-operators-*",
                    "Deployment/multicluster-role-assignment-controller",
                    "Deployment/search-v2-operator-*",
                    "Deployment/siteconfig-controller-manager",
                    "Deployment/submariner-addon",
                    "Deployment/volsync-addon-*",
                ],
            )
        }],
        packages: &["advanced-cluster-management"],
        disturbs: "The multicluster engine's pods restart too. Managed clusters keep running, and can't be managed meanwhile.",
        ..ROW
    },
    Row {
        name: "certmanager",
        title: "CertManager",
        api_version: "operator.openshift.io/v1alpha1",
        kind: "CertManager",
        plural: "certmanagers",
        names: Names::ClusterScoped,
        pod_namespace: PodNamespace::Fixed("cert-manager"),
        parts: &[
            part(
                "controller",
                "controllerConfig.overrideScheduling",
                "The controller",
                &["Deployment/cert-manager"],
            ),
            part(
                "webhook",
                "webhookConfig.overrideScheduling",
                "The webhook",
                &["Deployment/cert-manager-webhook"],
            ),
            part(
                "cainjector",
                "cainjectorConfig.overrideScheduling",
                "The CA injector",
                &["Deployment/cert-manager-cainjector"],
            ),
        ],
        packages: &["openshift-cert-manager-operator"],
        disturbs: "Certificates and issuers can't be written while the webhook is down.",
        ..ROW
    },
];
