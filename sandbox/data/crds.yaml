# The least of each API that the stand-ins need. Like the real ones, OLM's take any config.
olm:
  - {kind: Subscription, name: subscriptions.operators.coreos.com, version: v1alpha1, shortNames: [sub, subs]}
  - {kind: ClusterServiceVersion, name: clusterserviceversions.operators.coreos.com, version: v1alpha1, shortNames: [csv, csvs]}
  - {kind: InstallPlan, name: installplans.operators.coreos.com, version: v1alpha1, shortNames: [ip]}
  - {kind: CatalogSource, name: catalogsources.operators.coreos.com, version: v1alpha1, shortNames: [catsrc]}
  - {kind: OperatorGroup, name: operatorgroups.operators.coreos.com, version: v1, shortNames: [og]}
hypershift:
  - kind: HostedCluster
    name: hostedclusters.hypershift.openshift.io
    version: v1beta1
    shortNames: [hc]
    upstream: hypershift/crds/hostedclusters-Hypershift-Default.crd.yaml
  - kind: NodePool
    name: nodepools.hypershift.openshift.io
    version: v1beta1
    shortNames: [np]
    upstream: hypershift/crds/nodepools-Default.crd.yaml
    # Like the real one, it drops tolerations.
    properties:
      spec:
        type: object
        x-kubernetes-preserve-unknown-fields: true
        properties:
          platform:
            type: object
            x-kubernetes-preserve-unknown-fields: true
            properties:
              kubevirt:
                type: object
                properties:
                  compute: &any {type: object, x-kubernetes-preserve-unknown-fields: true}
                  rootVolume: *any
                  nodeSelector: {type: object, additionalProperties: {type: string}}
  - {kind: VirtualMachine, name: virtualmachines.kubevirt.io, version: v1, shortNames: [vm]}
openshift:
  - {kind: Scheduler, name: schedulers.config.openshift.io, version: v1, scope: Cluster}
