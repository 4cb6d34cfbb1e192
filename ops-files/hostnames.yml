# Names nodes after their hosts. Each listed host joins without an administrator's approval.
# Variables: worker_hostnames (a map from each worker's IP address to what `hostname` prints there).
- type: replace
  path: /instance_groups/name=worker/jobs/name=kubelet/properties/hostnames?
  value: ((worker_hostnames))
- type: replace
  path: /instance_groups/name=worker/jobs/name=kubelet/properties/use-hostname?
  value: true
- type: replace
  path: /instance_groups/name=worker/jobs/name=kube-proxy/properties/use-hostname?
  value: true
