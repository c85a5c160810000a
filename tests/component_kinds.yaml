# A case for each kind: the least object that its CRD takes, and each list of tolerations with the keys built into it.
- component: storagecluster/it
  object: {apiVersion: ocs.openshift.io/v1, kind: StorageCluster, metadata: {name: it, namespace: here}, spec: {resourceProfile: lean}}
  lists:
    /spec/placement/all: &storage [node.ocs.openshift.io/storage]
    /spec/placement/arbiter: []
    /spec/placement/mds: *storage
    /spec/placement/rgw: *storage
    /spec/placement/nfs: *storage
    /spec/placement/rbd-mirror: *storage
    /spec/placement/noobaa-core: *storage
    /spec/placement/api-server: *storage
    /spec/placement/metrics-exporter: *storage
    /spec/placement/blackbox-exporter: *storage
    /spec/placement/toolbox: *storage
- component: driver/rbd.csi.ceph.com
  object: {apiVersion: csi.ceph.io/v1, kind: Driver, metadata: {name: rbd.csi.ceph.com, namespace: here}, spec: {nodePlugin: {priorityClassName: high}}}
  lists: {/spec/nodePlugin: *storage, /spec/controllerPlugin: *storage}
- component: hyperconverged/kubevirt-hyperconverged
  object: {apiVersion: hco.kubevirt.io/v1, kind: HyperConverged, metadata: {name: kubevirt-hyperconverged, namespace: here}, spec: {}}
  lists:
    /spec/deployment/nodePlacements/infra: &virt [node-role.kubernetes.io/control-plane, node-role.kubernetes.io/master]
    /spec/deployment/nodePlacements/workload: []
- component: hyperconverged/kubevirt-hyperconverged
  object: {apiVersion: hco.kubevirt.io/v1beta1, kind: HyperConverged, metadata: {name: kubevirt-hyperconverged, namespace: here}, spec: {infra: {}}}
  lists: &kubevirt {/spec/infra/nodePlacement: *virt, /spec/workloads/nodePlacement: []}
- component: kubevirt/it
  object: {apiVersion: kubevirt.io/v1, kind: KubeVirt, metadata: {name: it, namespace: here}, spec: {}}
  lists: *kubevirt
- component: cdi/it
  object: {apiVersion: cdi.kubevirt.io/v1beta1, kind: CDI, metadata: {name: it}, spec: {}}
  lists: {/spec/infra: [], /spec/workload: []}
- component: hostedcluster/it
  lists: {/spec: []}
- component: catalogsource/it
  object: {apiVersion: operators.coreos.com/v1alpha1, kind: CatalogSource, metadata: {name: it, namespace: here}, spec: {sourceType: grpc}}
  lists: {/spec/grpcPodConfig: []}
- component: namespace/here
  object: {apiVersion: v1, kind: Namespace, metadata: {name: here}}
  text: /metadata/annotations/scheduler.alpha.kubernetes.io~1defaultTolerations
  lists: {"": []}
- component: ingresscontroller/it
  object: {apiVersion: operator.openshift.io/v1, kind: IngressController, metadata: {name: it, namespace: here}, spec: {replicas: 2}}
  lists: {/spec/nodePlacement: []}
- component: dns/default
  object: {apiVersion: operator.openshift.io/v1, kind: DNS, metadata: {name: default}, spec: {nodePlacement: {}}}
  lists: {/spec/nodePlacement: &master [node-role.kubernetes.io/master]}
- component: imageregistry/cluster
  object: {apiVersion: imageregistry.operator.openshift.io/v1, kind: Config, metadata: {name: cluster}, spec: {replicas: 1}}
  lists: {/spec: []}
- component: imagepruner/cluster
  object: {apiVersion: imageregistry.operator.openshift.io/v1, kind: ImagePruner, metadata: {name: cluster}, spec: {}}
  lists: {/spec: []}
- component: monitoring/cluster
  object:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: cluster-monitoring-config, namespace: openshift-monitoring}
    data: {config.yaml: "# Kept.\nprometheusK8s:\n  retention: 1d # So is this.\n"}
  text: /data/config.yaml
  lists:
    /prometheusK8s: []
    /alertmanagerMain: []
    /prometheusOperator: *master
    /thanosQuerier: []
    /kubeStateMetrics: []
    /openshiftStateMetrics: []
    /telemeterClient: []
    /metricsServer: *master
    /monitoringPlugin: []
- component: monitoring/user-workload
  object:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: user-workload-monitoring-config, namespace: openshift-user-workload-monitoring}
    data: {config.yaml: ""}
  text: /data/config.yaml
  lists: {/prometheus: [], /alertmanager: [], /prometheusOperator: *master, /thanosRuler: []}
- component: gitopsservice/cluster
  object: {apiVersion: pipelines.openshift.io/v1alpha1, kind: GitopsService, metadata: {name: cluster}, spec: {}}
  lists: {/spec: []}
- component: lokistack/it
  object:
    apiVersion: loki.grafana.com/v1
    kind: LokiStack
    metadata: {name: it, namespace: here}
    spec:
      size: 1x.small
      storage: {secret: {name: bucket, type: s3}}
      storageClassName: fast
      template: {ingester: {replicas: 2}}
  lists:
    /spec/template/compactor: []
    /spec/template/distributor: []
    /spec/template/ingester: []
    /spec/template/querier: []
    /spec/template/queryFrontend: []
    /spec/template/gateway: []
    /spec/template/indexGateway: []
    /spec/template/ruler: []
- component: clusterlogforwarder/logs
  object:
    apiVersion: observability.openshift.io/v1
    kind: ClusterLogForwarder
    metadata: {name: logs, namespace: here}
    spec:
      serviceAccount: {name: logs}
      outputs: [{name: out, type: http, http: {url: "https://logs.example.com"}}]
      pipelines: [{name: all, inputRefs: [application], outputRefs: [out]}]
  lists: {/spec/collector: []}
- component: clusterpolicy/it
  object:
    apiVersion: nvidia.com/v1
    kind: ClusterPolicy
    metadata: {name: it}
    spec: {daemonsets: {}, dcgm: {}, dcgmExporter: {}, devicePlugin: {}, driver: {}, gfd: {}, nodeStatusExporter: {}, operator: {}, toolkit: {}}
  lists: {/spec/daemonsets: [nvidia.com/gpu]}
- component: multiclusterhub/it
  object: {apiVersion: operator.open-cluster-management.io/v1, kind: MultiClusterHub, metadata: {name: it, namespace: here}, spec: {}}
  lists: {/spec: [node-role.kubernetes.io/infra]}
- component: certmanager/cluster
  object: {apiVersion: operator.openshift.io/v1alpha1, kind: CertManager, metadata: {name: cluster}, spec: {managementState: Managed}}
  lists: {/spec/controllerConfig/overrideScheduling: [], /spec/webhookConfig/overrideScheduling: [], /spec/cainjectorConfig/overrideScheduling: []}
