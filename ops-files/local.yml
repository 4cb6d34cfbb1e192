# One control-plane instance on 127.0.0.1, with the API on port 6443, and no workers.
- type: replace
  path: /instance_groups/name=control-plane/instances
  value: 1
- type: replace
  path: /instance_groups/name=control-plane/networks/0/name
  value: loopback
- type: replace
  path: /instance_groups/name=control-plane/networks/0/static_ips?
  value: [127.0.0.1]
- type: replace
  path: /instance_groups/name=worker/instances
  value: 0
- type: replace
  path: /instance_groups/name=worker/networks/0/name
  value: loopback
- type: replace
  path: /instance_groups/name=control-plane/jobs/name=kube-apiserver/properties/k8s-args/bind-address?
  value: 127.0.0.1
# The Endpoints of the `kubernetes` service cannot hold a loopback address.
- type: replace
  path: /instance_groups/name=control-plane/jobs/name=kube-apiserver/properties/k8s-args/endpoint-reconciler-type?
  value: none
