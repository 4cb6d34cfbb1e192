# Uses an etcd that runs elsewhere.
# Variables: etcd_servers (a list of URLs), external_etcd (a map of ca, certificate and private_key).
- type: remove
  path: /instance_groups/name=control-plane/jobs/name=etcd
- type: replace
  path: /instance_groups/name=control-plane/jobs/name=kube-apiserver/properties/etcd/servers?
  value: ((etcd_servers))
- type: replace
  path: /instance_groups/name=control-plane/jobs/name=kube-apiserver/properties/etcd/tls
  value: ((external_etcd))
- type: remove
  path: /variables/name=etcd_member
- type: remove
  path: /variables/name=etcd_client
- type: remove
  path: /variables/name=etcd_ca
