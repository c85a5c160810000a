# The sample cluster's components, none of which has been placed.
- apiVersion: ocs.openshift.io/v1
  kind: StorageCluster
  metadata: {name: ocs-storagecluster, namespace: openshift-storage}
  spec: {resourceProfile: lean}
  status: {version: 4.20.0}
- {apiVersion: csi.ceph.io/v1, kind: Driver, metadata: {name: openshift-storage.rbd.csi.ceph.com, namespace: openshift-storage}, spec: {}}
- {apiVersion: hco.kubevirt.io/v1beta1, kind: HyperConverged, metadata: {name: kubevirt-hyperconverged, namespace: openshift-cnv}, spec: {}}
- {apiVersion: operator.openshift.io/v1, kind: IngressController, metadata: {name: default, namespace: openshift-ingress-operator}, spec: {replicas: 2}}
- apiVersion: operators.coreos.com/v1alpha1
  kind: CatalogSource
  metadata: {name: partner-operators, namespace: openshift-marketplace}
  spec: {sourceType: grpc, image: example.com/partner-operators}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: cluster-monitoring-config, namespace: openshift-monitoring}
  data:
    config.yaml: |
      # Two weeks cover a release cycle.
      prometheusK8s:
        retention: 14d
