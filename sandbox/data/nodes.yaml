# Groups of nodes. Every one is tainted.
- name: control-plane
  count: 3
  labels: {node-role.kubernetes.io/master: "", node-role.kubernetes.io/control-plane: ""}
  taints: [{key: node-role.kubernetes.io/master, effect: NoSchedule}]
- name: storage
  count: 3
  labels: {node-role.kubernetes.io/infra: "", cluster.ocs.openshift.io/openshift-storage: ""}
  taints: &infra [{key: node-role.kubernetes.io/infra, value: reserved, effect: NoSchedule}]
- name: infra
  count: 2
  kubevirt: true
  labels: {node-role.kubernetes.io/infra: ""}
  taints: *infra
- name: gpu
  count: 2
  kubevirt: true
  labels: {nvidia.com/gpu.present: "true"}
  taints: [{key: nvidia.com/gpu, value: "true", effect: NoSchedule}]
  resources: {nvidia.com/gpu: "4"}
- name: tenant-a
  count: 2
  kubevirt: true
  labels: {example.com/tenant: a}
  taints: [{key: example.com/tenant, value: a, effect: NoSchedule}]
- name: tenant-b
  count: 2
  kubevirt: true
  labels: {example.com/tenant: b}
  taints: [{key: example.com/tenant, value: b, effect: NoSchedule}]
