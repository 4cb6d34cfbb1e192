# Gives the administrator's rights to another group, which revokes every earlier admin kubeconfig.
# Variables: admin_group (a name not used before). Then run `jobsmith certs renew cluster_admin`.
- type: replace
  path: /instance_groups/name=control-plane/jobs/name=cluster-admin/properties/objects/0/subjects/name=cluster-admins/name
  value: ((admin_group))
- type: replace
  path: /variables/name=cluster_admin/options/organization
  value: ((admin_group))
