# Keeps resources back from Pods, and evicts Pods before a node runs out.
- type: replace
  path: /instance_groups/name=worker/jobs/name=kubelet/properties/kubelet-configuration/kubeReserved?
  value: {cpu: 100m, memory: 256Mi, ephemeral-storage: 1Gi}
- type: replace
  path: /instance_groups/name=worker/jobs/name=kubelet/properties/kubelet-configuration/systemReserved?
  value: {cpu: 100m, memory: 256Mi, ephemeral-storage: 1Gi}
# Setting one signal drops the kubelet's defaults for the others, so all five are here.
- type: replace
  path: /instance_groups/name=worker/jobs/name=kubelet/properties/kubelet-configuration/evictionHard?
  value:
    memory.available: 200Mi
    nodefs.available: 10%
    nodefs.inodesFree: 5%
    imagefs.available: 15%
    imagefs.inodesFree: 5%
- type: replace
  path: /instance_groups/name=worker/jobs/name=kubelet/properties/kubelet-configuration/evictionSoft?
  value: {memory.available: 500Mi}
- type: replace
  path: /instance_groups/name=worker/jobs/name=kubelet/properties/kubelet-configuration/evictionSoftGracePeriod?
  value: {memory.available: 1m30s}
