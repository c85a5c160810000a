//! OpenShift Data Foundation.

use super::{MASTER, ON_EVERY_NODE, ROW, equal, exists, part};
use crate::component::row::{BuiltIn, Group, Merge, PartRow, Row, Selector, Service};

const STORAGE_TAINT: &[BuiltIn] = &[equal("node.ocs.openshift.io/storage", "true")];

/// One key of a StorageCluster's `spec.placement`.
macro_rules! key {
    ($key:literal, $governs:literal $(, $workload:literal)*) => {
        PartRow {
            selector: Selector::Never("Ceph's nodes are chosen by the label cluster.ocs.openshift.io/openshift-storage."),
            default_labels: &["cluster.ocs.openshift.io/openshift-storage"],
            built_in: STORAGE_TAINT,
            merge: Merge::KeptByLaterBuilds,
            if_empty: Some("An empty key turns all of ODF's default placement off. With a toleration in it, its pods need the storage label again."),
            ..part($key, concat!("placement.", $key), $governs, &[$($workload),*])
        }
    };
}

// `all` reaches only the daemons of Rook's CephCluster. `osd` and `prepareosd` are ignored, and never written.
const STORAGE_CLUSTER: &[PartRow] = &[
    key!(
        "all",
        "Ceph's monitors, managers and OSDs",
        "Deployment/rook-ceph-mon-*",
        "Deployment/rook-ceph-mgr-*",
        "Deployment/rook-ceph-osd-*",
        "Job/rook-ceph-osd-*",
        "Job/rook-ceph-detect-version",
        "Job/rook-ceph-network-*",
        // Each of Rook's controllers checks Ceph's version in a Job with the monitors' placement.
        "Job/ceph-*-controller-detect-version",
        "Deployment/rook-ceph-crashcollector-*",
        "Deployment/rook-ceph-exporter-*"
    ),
    PartRow {
        built_in: &[exists(MASTER, "NoSchedule")],
        merge: Merge::Kept,
        default_labels: &[],
        if_empty: None,
        ..key!("arbiter", "The tie-breaking monitor of a stretch cluster")
    },
    key!("mds", "CephFS's metadata servers", "Deployment/rook-ceph-mds-*"),
    key!("rgw", "The object gateway", "Deployment/rook-ceph-rgw-*"),
    key!("nfs", "The NFS servers", "Deployment/rook-ceph-nfs-*"),
    key!("rbd-mirror", "The mirroring daemon", "Deployment/rook-ceph-rbd-mirror-*"),
    key!(
        "noobaa-core",
        "NooBaa",
        "StatefulSet/noobaa-core",
        "StatefulSet/noobaa-db-*",
        "Cluster/noobaa-db-*",
        "Job/noobaa-db-*",
        "Deployment/noobaa-endpoint",
        "BackingStore/*"
    ),
    PartRow {
        only_if_present: true,
        default_labels: &[],
        ..key!("noobaa-standalone", "NooBaa, where it runs without Ceph")
    },
    key!(
        "api-server",
        "The provider server",
        "Deployment/ocs-provider-server",
        "Job/onboarding-validation-keys-generator"
    ),
    key!("metrics-exporter", "The metrics exporter", "Deployment/ocs-metrics-exporter"),
    key!("blackbox-exporter", "The blackbox exporter", "Deployment/odf-blackbox-exporter"),
    key!("toolbox", "The Ceph tools pod", "Deployment/rook-ceph-tools"),
];

const DRIVER: Row = Row {
    name: "driver",
    title: "Ceph CSI Driver",
    group: Group::Storage,
    api_version: "csi.ceph.io/v1",
    kind: "Driver",
    plural: "drivers",
    parts: &[
        PartRow {
            selector: ON_EVERY_NODE,
            built_in: STORAGE_TAINT,
            merge: Merge::Lost,
            serves: &[Service::MountsVolumes],
            ..part(
                "nodePlugin",
                "nodePlugin",
                "The plugin that mounts volumes on each node",
                &["DaemonSet/{name}-nodeplugin", "DaemonSet/{name}-nodeplugin-csi-addons"],
            )
        },
        PartRow {
            selector: Selector::Never("A Driver has no field for one."),
            built_in: STORAGE_TAINT,
            merge: Merge::Lost,
            ..part(
                "controllerPlugin",
                "controllerPlugin",
                "The provisioner",
                &["Deployment/{name}-ctrlplugin"],
            )
        },
    ],
    packages: &["odf-operator", "ocs-client-operator", "cephcsi-operator"],
    disturbs: "While a plugin restarts, its volumes can't be created or mounted.",
    ..ROW
};

pub(super) const ROWS: &[Row] = &[
    Row {
        name: "storagecluster",
        title: "StorageCluster",
        group: Group::Storage,
        api_version: "ocs.openshift.io/v1",
        kind: "StorageCluster",
        plural: "storageclusters",
        parts: STORAGE_CLUSTER,
        packages: &["odf-operator", "ocs-operator"],
        since: Some((
            (4, 20),
            "Before ODF 4.20, a key in spec.placement replaces that key's whole default, the storage toleration and the anti-affinity included. Edit spec.placement.all, mds, rgw, noobaa-core, api-server, metrics-exporter and toolbox by hand, and up to 4.18 csi-plugin and csi-provisioner too.",
        )),
        disturbs: "Storage can pause or slow down while Ceph's daemons restart, and monitors and OSDs on local disks can't move to other nodes.",
        ..ROW
    },
    DRIVER,
    Row { api_version: "csi.ceph.io/v1alpha1", ..DRIVER },
];
