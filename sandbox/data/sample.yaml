# The sample cluster, apart from its nodes and Subscriptions.
- {apiVersion: v1, kind: Namespace, metadata: {name: openshift-marketplace}}
- apiVersion: operators.coreos.com/v1alpha1
  kind: CatalogSource
  metadata: {name: redhat-operators, namespace: openshift-marketplace}
  spec: {displayName: Red Hat Operators (stand-in), sourceType: grpc}
- apiVersion: operators.coreos.com/v1alpha1
  kind: CatalogSource
  metadata: {name: community-operators, namespace: openshift-marketplace}
  spec: {displayName: Community Operators (stand-in), sourceType: grpc}

- {apiVersion: v1, kind: Namespace, metadata: {name: openshift-operators}}
- apiVersion: operators.coreos.com/v1
  kind: OperatorGroup
  metadata: {name: global-operators, namespace: openshift-operators}
  spec: {}

- {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: shop-settings, namespace: shop}
  data: {LOG_LEVEL: debug, REGION: north}
- apiVersion: v1
  kind: Secret
  metadata: {name: shop-credentials, namespace: shop}
  stringData: {username: sample, password: sample-only}

# For "admin" from the OIDC provider. The one with a kubeconfig is in system:masters.
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata: {name: admin-user}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
  subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: admin}]

# "viewer" reads everything that the console shows.
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata: {name: operator-viewer}
  rules:
    - {apiGroups: [operators.coreos.com, packages.operators.coreos.com], resources: ["*"], verbs: [get, list, watch]}
    - {apiGroups: [hypershift.openshift.io, kubevirt.io, config.openshift.io, berth.console], resources: ["*"], verbs: [get, list, watch]}
    - {apiGroups: [ocs.openshift.io, csi.ceph.io, hco.kubevirt.io, operator.openshift.io], resources: ["*"], verbs: [get, list, watch]}
    - {apiGroups: [batch], resources: [jobs], verbs: [get, list, watch]}
    - {apiGroups: [""], resources: [configmaps], resourceNames: [cluster-monitoring-config], verbs: [get, list, watch]}
    - {apiGroups: ["", apps], resources: [daemonsets, deployments, events, namespaces, nodes, pods, statefulsets], verbs: [get, list, watch]}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata: {name: viewer}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: operator-viewer}
  subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: viewer}]

# "editor" works in one namespace. Like OpenShift's "edit" role, it can't see nodes or write a CSV's status.
- apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata: {name: operator-editor, namespace: shop}
  rules:
    - {apiGroups: [operators.coreos.com, packages.operators.coreos.com], resources: ["*"], verbs: [get, list, watch]}
    - {apiGroups: [operators.coreos.com], resources: [subscriptions], verbs: [create, update, patch, delete]}
    - {apiGroups: ["", apps], resources: [configmaps, deployments, events, pods, secrets], verbs: [get, list, watch]}
    - {apiGroups: [operators.coreos.com], resources: [clusterserviceversions], verbs: [delete]}
    - {apiGroups: [""], resources: [events], verbs: [create]}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata: {name: editor, namespace: shop}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: operator-editor}
  subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: editor}]
