# Puts instance i on the i-th address of a list. The addresses must be `static` in the cloud config.
# Variables: control_plane_ips, worker_ips (lists with one address for each instance; see scale.yml).
# When control_plane_ips changes, run `jobsmith certs renew etcd_member kube_apiserver`.
- type: replace
  path: /instance_groups/name=control-plane/networks/0/static_ips?
  value: ((control_plane_ips))
- type: replace
  path: /instance_groups/name=worker/networks/0/static_ips?
  value: ((worker_ips))
- type: replace
  path: /variables/name=etcd_member/options/alternative_names
  value: ((control_plane_ips))
- type: replace
  path: /variables/name=kube_apiserver/options/alternative_names/-
  value: ((control_plane_ips))
