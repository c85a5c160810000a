//! Which part places which workload. The names are those in each operator's source.

use serde_json::json;
use shared::objects::WorkloadName;

use crate::component_fixtures::*;

/// A kind, a namespace, the part that places the workloads or "" for none, and the workloads.
const CASES: &[(&str, &str, &str, &str)] = &[
    (
        "storagecluster",
        "here",
        "all",
        "Job/rook-ceph-detect-version Job/ceph-file-controller-detect-version Job/ceph-object-controller-detect-version
         Job/rook-ceph-network-public-canary Deployment/rook-ceph-mon-a-canary Job/rook-ceph-osd-prepare-1f
         Job/rook-ceph-osd-key-rotation-0-29",
    ),
    ("storagecluster", "here", "api-server", "Job/onboarding-validation-keys-generator"),
    (
        "storagecluster",
        "here",
        "noobaa-core",
        "Job/noobaa-db-pg-cluster-1-initdb Cluster/noobaa-db-pg-cluster BackingStore/noobaa-default-backing-store",
    ),
    ("storagecluster", "here", "", "Deployment/rook-ceph-operator Deployment/noobaa-operator Job/ocs-osd-removal-job"),
    ("storagecluster", "there", "", "Job/rook-ceph-detect-version"),
    (
        "kubevirt",
        "here",
        "infra",
        "Job/virt-operator-install-strategy-x7 Job/kubevirt-72d62f-jobx7 Deployment/virt-synchronization-controller
         Deployment/virt-template-apiserver",
    ),
    (
        "hyperconverged",
        "here",
        "infra",
        "Job/virt-operator-install-strategy-x7 Deployment/kubevirt-ipam-controller-manager Deployment/aaq-server
         Deployment/kubevirt-migration-controller Deployment/secondary-dns DaemonSet/wasp-agent",
    ),
    ("hyperconverged", "here", "workloads", "DaemonSet/virt-handler DaemonSet/ovs-cni-amd64"),
    (
        "hyperconverged",
        "here",
        "",
        "Deployment/virt-operator Deployment/aaq-operator Deployment/kubevirt-migration-operator",
    ),
    ("hostedcluster", "here-it", "controlPlane", "Job/featuregate-generator Job/olm-collect-profiles-29"),
    ("hostedcluster", "here-it", "", "VirtualMachineInstance/it-workers-a"),
    (
        "gitopsservice",
        "openshift-gitops",
        "gitops",
        "Deployment/openshift-gitops-server Deployment/openshift-gitops-repo-server Deployment/openshift-gitops-dex-server
         Deployment/openshift-gitops-applicationset-controller Deployment/openshift-gitops-redis
         Deployment/openshift-gitops-redis-ha-haproxy StatefulSet/openshift-gitops-application-controller",
    ),
    ("gitopsservice", "openshift-gitops", "", "Deployment/openshift-gitops-operator-controller-manager"),
    (
        "clusterpolicy",
        "nvidia-gpu-operator",
        "daemonsets",
        "DaemonSet/nvidia-driver-daemonset DaemonSet/nvidia-driver-daemonset-418.94 DaemonSet/nvidia-container-toolkit-daemonset
         DaemonSet/nvidia-kata-sandbox-device-plugin-daemonset DaemonSet/nvidia-vgpu-manager-daemonset-418.94
         DaemonSet/nvidia-mig-manager DaemonSet/nvidia-dcgm DaemonSet/nvidia-dcgm-exporter DaemonSet/nvidia-operator-validator",
    ),
    (
        "clusterpolicy",
        "nvidia-gpu-operator",
        "",
        "DaemonSet/nvidia-gpu-driver-rhel9-5c8d DaemonSet/nvidia-vgpu-host-manager-driver-rhel9-5c8d
         DaemonSet/nvidia-dcgm-exporter-dra DaemonSet/nvidia-dra-validator",
    ),
    (
        "multiclusterhub",
        "here",
        "hub",
        "Deployment/acm-cli-downloads Deployment/mtv-integrations-controller Deployment/siteconfig-controller-manager
         Deployment/multicluster-operators-channel Deployment/multicluster-observability-operator",
    ),
    (
        "multiclusterhub",
        "multicluster-engine",
        "hub",
        "Deployment/managedcluster-import-controller-v2 Deployment/capi-controller-manager Deployment/cluster-manager
         Deployment/clusterlifecycle-state-metrics-v2 Deployment/provider-credential-controller Deployment/ocm-proxyserver",
    ),
    ("multiclusterhub", "open-cluster-management-hub", "hub", "Deployment/cluster-manager-work-webhook"),
    ("multiclusterhub", "open-cluster-management-backup", "hub", "Deployment/cluster-backup-chart-clusterbackup"),
    ("multiclusterhub", "here", "", "Deployment/multiclusterhub-operator Deployment/ocm-webhook"),
    ("multiclusterhub", "multicluster-engine", "", "Deployment/multicluster-engine-operator"),
];

#[test]
fn a_part_has_the_workloads_that_its_operator_gives_its_placement() {
    for (kind, namespace, expected, workloads) in CASES {
        let inventory = inventory(&[&Stored::new(kind, json!({}))], &[]);
        for workload in workloads.split_whitespace() {
            let (controller, name) = workload.split_once('/').unwrap();
            let found = inventory.part_placing(namespace, WorkloadName { kind: controller, name });
            assert_eq!(
                found.map_or("", |(_, part)| part.row.name),
                *expected,
                "{kind}: {namespace} {workload}"
            );
        }
    }
}
