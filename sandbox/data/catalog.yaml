# The packages that the OLM stand-in can install. Channels are listed oldest first, and the
# first is the default. The ODF entries imitate its shape; the others are made up.

- name: odf-operator
  catalog: redhat-operators
  title: OpenShift Data Foundation
  modes: [OwnNamespace]
  annotations:
    capabilities: Deep Insights
    categories: Storage
    console.openshift.io/plugins: '["odf-console"]'
    features.operators.openshift.io/token-auth-aws: "true"
    description: Block, file and object storage for the cluster.
    operatorframework.io/suggested-namespace: openshift-storage
    operatorframework.io/cluster-monitoring: "true"
    operators.openshift.io/infrastructure-features: '["disconnected"]'
    operators.openshift.io/valid-subscription: '["Sample subscription"]'
  description: |
    A stand-in for **OpenShift Data Foundation**. It stores nothing.

    Like the real operator, it:

    - declares no dependency, and subscribes to `odf-dependencies` once its pod runs;
    - overwrites the tolerations of its children with its own;
    - never passes on a node selector.
  channels: &odf [{name: stable-4.20, version: 4.20.0}, {name: stable-4.21, version: 4.21.0}]
  apis: [{kind: StorageSystem, group: odf.openshift.io, description: A storage system that ODF manages.}]
  deployments:
    - name: odf-operator-controller-manager
      tolerations: &storage [{key: node.ocs.openshift.io/storage, operator: Equal, value: "true", effect: NoSchedule}]
    - {name: odf-console, tolerations: *storage}
- name: odf-dependencies
  catalog: redhat-operators
  title: Data Foundation Dependencies
  annotations: &dependency {operators.operatorframework.io/operator-type: non-standalone}
  channels: *odf
  requires:
    - cephcsi-operator
    - csi-addons
    - noobaa-operator
    - ocs-client-operator
    - ocs-operator
    - ocs-tls-profiles
    - odf-external-snapshotter-operator
    - odf-prometheus-operator
    - recipe
    - rook-ceph-operator
- name: cephcsi-operator
  catalog: redhat-operators
  title: CephCSI operator
  annotations: *dependency
  channels: *odf
  apis: [{kind: Driver, group: csi.ceph.io}]
  deployments: [{name: ceph-csi-controller-manager, tolerations: *storage}]
- name: csi-addons
  catalog: redhat-operators
  title: CSI Addons
  annotations: *dependency
  channels: *odf
  apis: [{kind: ReclaimSpaceJob, group: csiaddons.openshift.io}]
  deployments: [{name: csi-addons-controller-manager}]
- name: noobaa-operator
  catalog: redhat-operators
  title: NooBaa Operator
  annotations: *dependency
  channels: *odf
  apis:
    - {kind: NooBaa, group: noobaa.io}
    - {kind: BackingStore, group: noobaa.io}
    - {kind: BucketClass, group: noobaa.io}
    - {kind: NamespaceStore, group: noobaa.io}
    - {kind: NooBaaAccount, group: noobaa.io}
  deployments: [{name: noobaa-operator, tolerations: *storage}, {name: cnpg-controller-manager, tolerations: *storage}]
- name: ocs-client-operator
  catalog: redhat-operators
  title: OpenShift Data Foundation Client
  channels: *odf
  requires: [cephcsi-operator, csi-addons, odf-external-snapshotter-operator, recipe]
  apis: [{kind: StorageClient, group: ocs.openshift.io}]
  deployments:
    - {name: ocs-client-operator-controller-manager, tolerations: *storage}
    - {name: ocs-client-operator-console, tolerations: *storage}
- name: ocs-operator
  catalog: redhat-operators
  title: OpenShift Container Storage
  annotations: *dependency
  channels: *odf
  apis: [{kind: StorageCluster, group: ocs.openshift.io}]
  deployments: [{name: ocs-operator, tolerations: *storage}]
- {name: ocs-tls-profiles, catalog: redhat-operators, title: OCS TLS Profiles, annotations: *dependency, channels: *odf}
- name: odf-external-snapshotter-operator
  catalog: redhat-operators
  title: Snapshot Controller
  annotations: *dependency
  channels: *odf
  deployments: [{name: odf-external-snapshotter-operator, replicas: 0, tolerations: *storage}]
- name: odf-prometheus-operator
  catalog: redhat-operators
  title: Prometheus Operator
  annotations: *dependency
  channels: *odf
  deployments: [{name: prometheus-operator, replicas: 0, nodeSelector: {kubernetes.io/os: linux}}]
- {name: recipe, catalog: redhat-operators, title: Recipe, annotations: *dependency, channels: *odf}
- name: rook-ceph-operator
  catalog: redhat-operators
  title: Rook-Ceph
  annotations: *dependency
  channels: *odf
  apis: [{kind: CephCluster, group: ceph.rook.io}, {kind: CephBlockPool, group: ceph.rook.io}]
  deployments: [{name: rook-ceph-operator, tolerations: *storage}]

- name: orders
  catalog: community-operators
  title: Orders
  description: Takes orders. It needs an event broker and a database.
  channels: &community [{name: stable, version: 1.0.0}, {name: fast, version: 1.1.0}]
  requires: [event-broker, tablestore]
  apis: [{kind: OrderService, group: orders.example.com, description: One shop's order intake.}]
  deployments: [{name: orders-controller, env: [{name: LOG_LEVEL, value: info}]}]
- name: invoicing
  catalog: community-operators
  title: Invoicing
  description: Writes invoices. It shares its database with Orders.
  channels: *community
  requires: [tablestore]
  deployments: [{name: invoicing-controller}]
- name: event-broker
  catalog: community-operators
  title: Event Broker
  channels: *community
  apis: [{kind: Topic, group: broker.example.com}]
  deployments: [{name: event-broker-controller}]
- name: tablestore
  catalog: community-operators
  title: Tablestore
  alsoIn: redhat-operators
  annotations: {capabilities: Seamless Upgrades, categories: Database, description: Keeps tables.}
  channels: *community
  apis: [{kind: Table, group: tablestore.example.com}]
  deployments: [{name: tablestore-controller}]
- name: gpu-meter
  catalog: community-operators
  title: GPU Meter
  description: Counts GPU hours.
  channels: *community
  deployments:
    - name: gpu-meter-controller
      tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
- name: shipping
  catalog: community-operators
  title: Shipping
  description: |
    Ships what **Orders** has sold.

    ## Settings

    | Variable | Meaning |
    | --- | --- |
    | `LOG_LEVEL` | How much it logs |
    | `CARRIER_PASSWORD` | For the carrier's API |
  annotations:
    capabilities: Basic Install
    categories: Integration & Delivery, Logistics
    description: Ships orders. It brings a label printer and a route planner with it.
    features.operators.openshift.io/proxy-aware: "true"
    repository: https://example.com/shipping
  channels: *community
  requires: [label-printer, route-planner]
  apis: [{kind: Shipment, group: shipping.example.com, description: One parcel on its way.}]
  deployments: [{name: shipping-controller, env: [{name: LOG_LEVEL, value: info}]}]
- name: label-printer
  catalog: community-operators
  title: Label Printer
  annotations: &logistics {capabilities: Basic Install, categories: Logistics}
  description: Prints labels.
  channels: *community
  deployments: [{name: label-printer-controller}]
- name: route-planner
  catalog: community-operators
  title: Route Planner
  annotations: *logistics
  description: Plans routes.
  channels: *community
  deployments: [{name: route-planner-controller}]
- name: loyalty
  catalog: community-operators
  title: Loyalty
  description: Requires a package that no catalog has, so its resolution fails.
  channels: *community
  requires: [points-ledger]
- name: coupons
  catalog: community-operators
  title: Coupons
  description: Has a broken CRD, so its InstallPlan fails.
  deprecation: Coupons is no longer maintained.
  failure: 'error creating CRD coupons.example.com: spec.versions: must have exactly one storage version'
  channels: *community
- name: fleet-agent
  catalog: community-operators
  title: Fleet Agent
  description: Watches a list of namespaces, and supports no other mode.
  modes: [MultiNamespace]
  channels: *community
