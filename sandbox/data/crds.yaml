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
console:
  - {kind: Console, name: consoles.operator.openshift.io, version: v1, scope: Cluster}
  - {kind: CloudCredential, name: cloudcredentials.operator.openshift.io, version: v1, scope: Cluster}
  - {kind: Authentication, name: authentications.config.openshift.io, version: v1, scope: Cluster}
  - {kind: Infrastructure, name: infrastructures.config.openshift.io, version: v1, scope: Cluster}
oauth:
  - {kind: OAuthClient, name: oauthclients.oauth.openshift.io, version: v1, scope: Cluster}
components:
  - {kind: StorageCluster, name: storageclusters.ocs.openshift.io, version: v1, upstream: components/crds/storageclusters.yaml}
  - {kind: Driver, name: drivers.csi.ceph.io, version: v1, upstream: components/crds/ceph-csi-drivers.yaml}
  - {kind: HyperConverged, name: hyperconvergeds.hco.kubevirt.io, version: v1beta1, shortNames: [hco], upstream: components/crds/hyperconvergeds.yaml}
  - {kind: KubeVirt, name: kubevirts.kubevirt.io, version: v1, upstream: components/crds/kubevirts.yaml}
  - {kind: IngressController, name: ingresscontrollers.operator.openshift.io, version: v1, upstream: components/crds/ingresscontrollers.yaml}
# These have no stand-in.
more-components:
  - {kind: CDI, name: cdis.cdi.kubevirt.io, version: v1beta1, scope: Cluster, upstream: components/crds/cdis.yaml}
  - {kind: DNS, name: dnses.operator.openshift.io, version: v1, scope: Cluster, upstream: components/crds/dnses.yaml}
  - {kind: Config, name: configs.imageregistry.operator.openshift.io, version: v1, scope: Cluster, upstream: components/crds/imageregistry-configs.yaml}
  - {kind: ImagePruner, name: imagepruners.imageregistry.operator.openshift.io, version: v1, scope: Cluster, upstream: components/crds/imagepruners.yaml}
  - {kind: GitopsService, name: gitopsservices.pipelines.openshift.io, version: v1alpha1, scope: Cluster, upstream: components/crds/gitopsservices.yaml}
  - {kind: LokiStack, name: lokistacks.loki.grafana.com, version: v1}
  - {kind: ClusterLogForwarder, name: clusterlogforwarders.observability.openshift.io, version: v1, upstream: components/crds/clusterlogforwarders.yaml}
  - {kind: ClusterPolicy, name: clusterpolicies.nvidia.com, version: v1, scope: Cluster, upstream: components/crds/nvidia-clusterpolicies.yaml}
  - {kind: MultiClusterHub, name: multiclusterhubs.operator.open-cluster-management.io, version: v1, upstream: components/crds/multiclusterhubs.yaml}
  - {kind: CertManager, name: certmanagers.operator.openshift.io, version: v1alpha1, scope: Cluster, upstream: components/crds/certmanagers.yaml}
