# Between them these have every field that Berth reads of a pod or a node, set and left out.
- apiVersion: v1
  kind: Pod
  metadata: {name: bare}
  spec:
    containers: [{name: main, image: example.com/main}]
- apiVersion: v1
  kind: Pod
  metadata:
    name: unschedulable
    labels: {pod-template-hash: abc, olm.catalogSource: community, hypershift.openshift.io/nodepool-name: pool, empty: ""}
    ownerReferences:
      - {apiVersion: v1, kind: ConfigMap, name: other, uid: "1", controller: false}
      - {apiVersion: apps/v1, kind: ReplicaSet, name: web-abc, uid: "2", controller: true, blockOwnerDeletion: true}
  spec:
    nodeSelector: {zone: a, node-role.kubernetes.io/infra: ""}
    tolerations:
      - {operator: Exists, effect: NoSchedule}
      - {key: a, value: b, effect: NoExecute, tolerationSeconds: 0}
      - {key: c, operator: Equal, effect: NoExecute, tolerationSeconds: -5}
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
            - {}
            - matchExpressions: [{key: zone, operator: In, values: ["", a]}, {key: gpu, operator: DoesNotExist}]
              matchFields: [{key: metadata.name, operator: NotIn, values: [node-1]}]
        preferredDuringSchedulingIgnoredDuringExecution:
          - {weight: 7, preference: {matchExpressions: [{key: cores, operator: Gt, values: ["8"]}]}}
      podAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          - &term
            labelSelector: {matchLabels: {app: db}, matchExpressions: [{key: tier, operator: In, values: [back]}]}
            namespaces: [one, two]
            namespaceSelector: {}
            topologyKey: zone
            matchLabelKeys: [release]
            mismatchLabelKeys: [tenant]
        preferredDuringSchedulingIgnoredDuringExecution: [{weight: 3, podAffinityTerm: *term}]
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: host}]
        preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: *term}]
    initContainers:
      - {name: sidecar, image: example.com/sidecar, restartPolicy: Always, resources: {requests: {cpu: 100m}}}
      - {name: setup, image: example.com/setup, resources: {requests: {memory: 2Gi}}}
    containers:
      - {name: main, image: example.com/main, resources: {requests: {cpu: "1.5"}, limits: {cpu: "2", example.com/gpu: "1"}}}
      - {name: second, image: example.com/second}
  status:
    phase: Pending
    conditions: [{type: PodScheduled, status: "False", reason: Unschedulable, message: "0/3 nodes are available: “ü”."}]
- apiVersion: v1
  kind: Pod
  metadata: {name: gated}
  spec:
    schedulingGates: [{name: example.com/gate}]
    containers: [{name: main, image: example.com/main}]
- apiVersion: v1
  kind: Pod
  metadata:
    name: crashing
    ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: agent, uid: "3"}]
  spec:
    nodeName: node-1
    initContainers: [{name: setup, image: example.com/setup}]
    containers: [{name: main, image: example.com/main}]
  status:
    phase: Running
    conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-01T10:00:00Z"}]
    initContainerStatuses:
      - {name: setup, image: a, imageID: a, ready: true, restartCount: 0, state: {terminated: {exitCode: 0, reason: Completed}}}
    containerStatuses:
      - name: main
        image: a
        imageID: a
        ready: false
        restartCount: 12
        state: {waiting: {reason: CrashLoopBackOff, message: back-off 5m0s}}
        lastState: {terminated: {exitCode: -1, reason: Error, finishedAt: "2026-03-01T09:59:00Z"}}
- apiVersion: v1
  kind: Pod
  metadata: {name: restarted}
  spec:
    nodeName: node-1
    initContainers: [{name: setup, image: example.com/setup}]
    containers: [{name: main, image: example.com/main}]
  status:
    phase: Running
    conditions: [{type: Ready, status: "True"}]
    initContainerStatuses:
      - name: setup
        image: a
        imageID: a
        ready: true
        restartCount: 1
        state: {running: {}}
        lastState: {terminated: {exitCode: 137, reason: OOMKilled}}
- apiVersion: v1
  kind: Pod
  metadata: {name: evicted}
  spec:
    nodeName: node-1
    containers: [{name: main, image: example.com/main}]
  status: {phase: Failed, reason: Evicted}
- apiVersion: v1
  kind: Pod
  metadata: {name: terminating, finalizers: [example.com/kept]}
  spec:
    containers: [{name: main, image: example.com/main}]
- apiVersion: v1
  kind: Node
  metadata: {name: bare}
- apiVersion: v1
  kind: Node
  metadata:
    name: cordoned
    labels: {zone: a, node-role.kubernetes.io/infra: ""}
    ownerReferences: [{apiVersion: example.com/v1, kind: Machine, name: one, uid: "4", controller: true, blockOwnerDeletion: false}]
  spec:
    unschedulable: true
    taints:
      - {key: a, effect: NoSchedule}
      - {key: b, value: c, effect: NoExecute, timeAdded: "2026-03-01T10:00:00Z"}
  status:
    capacity: {cpu: "8", memory: 32Gi}
    allocatable: {cpu: 7500m, memory: 30Gi, example.com/gpu: "2"}
