# The rules that the viewer, editor and admin ClusterRoles are made of.

# All three.
readOperators:
  - apiGroups: [operators.coreos.com]
    resources: [catalogsources, clusterserviceversions, installplans, operatorgroups, subscriptions]
    verbs: &read [get, list, watch]
  - apiGroups: [packages.operators.coreos.com]
    resources: [packagemanifests, packagemanifests/icon]
    verbs: *read
  - {apiGroups: [""], resources: [events, namespaces, pods], verbs: *read}
  - {apiGroups: [apps], resources: [deployments], verbs: *read}
  - {apiGroups: [batch], resources: [jobs], verbs: *read}

# The viewer and the admin.
readCluster:
  - {apiGroups: [""], resources: [nodes], verbs: *read}
  - {apiGroups: [apps], resources: [daemonsets, statefulsets], verbs: *read}
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: *read}
  - {apiGroups: [berth.console], resources: [subscriptionpolicies], verbs: *read}
  - {apiGroups: [config.openshift.io], resources: [authentications, infrastructures, schedulers], verbs: *read}
  - {apiGroups: [operator.openshift.io], resources: [cloudcredentials, consoles], verbs: *read}
  - {apiGroups: [kubevirt.io], resources: [virtualmachines], verbs: *read}

# The viewer reads these, and the admin patches them too.
placed:
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [cluster-monitoring-config, user-workload-monitoring-config]
  - {apiGroups: [""], resources: [namespaces]}
  - {apiGroups: [cdi.kubevirt.io], resources: [cdis]}
  - {apiGroups: [csi.ceph.io], resources: [drivers]}
  - {apiGroups: [hco.kubevirt.io], resources: [hyperconvergeds]}
  - {apiGroups: [hypershift.openshift.io], resources: [hostedclusters, nodepools]}
  - {apiGroups: [imageregistry.operator.openshift.io], resources: [configs, imagepruners]}
  - {apiGroups: [kubevirt.io], resources: [kubevirts]}
  - {apiGroups: [loki.grafana.com], resources: [lokistacks]}
  - {apiGroups: [nvidia.com], resources: [clusterpolicies]}
  - {apiGroups: [observability.openshift.io], resources: [clusterlogforwarders]}
  - {apiGroups: [ocs.openshift.io], resources: [storageclusters]}
  - {apiGroups: [operator.open-cluster-management.io], resources: [multiclusterhubs]}
  - {apiGroups: [operator.openshift.io], resources: [certmanagers, dnses, ingresscontrollers]}
  - {apiGroups: [operators.coreos.com], resources: [catalogsources]}
  - {apiGroups: [pipelines.openshift.io], resources: [gitopsservices]}

# The editor and the admin. Neither may read Secrets, so the environment's pickers take typed names.
editOperators:
  - {apiGroups: [operators.coreos.com], resources: [subscriptions], verbs: [create, patch, delete]}
  - {apiGroups: [operators.coreos.com], resources: [installplans, clusterserviceversions/status], verbs: [patch]}
  - {apiGroups: [operators.coreos.com], resources: [clusterserviceversions], verbs: [delete]}
  - {apiGroups: [""], resources: [events], verbs: [create]}

# The admin alone.
editCluster:
  - {apiGroups: [berth.console], resources: [subscriptionpolicies], verbs: [create, patch, delete]}
  - {apiGroups: [operator.openshift.io], resources: [consoles], resourceNames: [cluster], verbs: [patch]}
  - {apiGroups: [operators.coreos.com], resources: [operatorgroups], verbs: [create]}
  - {apiGroups: [batch], resources: [jobs], verbs: [delete]}
  # Monitoring's ConfigMaps can be missing. Pods and Deployments are only dry runs.
  - {apiGroups: [""], resources: [configmaps, namespaces, pods], verbs: [create]}
  - {apiGroups: [apps], resources: [deployments], verbs: [create]}
  # An install can let Prometheus read these, which takes having the same rights.
  - {apiGroups: [rbac.authorization.k8s.io], resources: [rolebindings, roles], verbs: [create]}
  - {apiGroups: [""], resources: [endpoints, services], verbs: *read}
