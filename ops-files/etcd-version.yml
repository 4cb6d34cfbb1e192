# Sets the version of etcd, which decides its image and the tool that restores a backup.
# Variables: etcd_version (such as 3.6.5).
- type: replace
  path: /instance_groups/name=control-plane/jobs/name=etcd/properties/etcd-version?
  value: ((etcd_version))
