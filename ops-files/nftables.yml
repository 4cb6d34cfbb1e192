# Makes kube-proxy use nftables, which needs Linux 5.13 or later.
- type: replace
  path: /instance_groups/name=worker/jobs/name=kube-proxy/properties/kube-proxy-configuration/mode?
  value: nftables
