# Sets the number of instances. The bundled cloud config has room for 9 and for over 11,000.
# Variables: control_plane_instances (an odd number, for etcd), worker_instances.
- type: replace
  path: /instance_groups/name=control-plane/instances
  value: ((control_plane_instances))
- type: replace
  path: /instance_groups/name=worker/instances
  value: ((worker_instances))
