# Runs the cloud controller manager for OpenStack. It uses an application credential.
# Variables: openstack_auth_url, openstack_region, openstack_application_id, openstack_application_secret.
- type: replace
  path: /instance_groups/name=control-plane/jobs/-
  value:
    name: cloud-provider
    release: kubernetes
    properties:
      cloud-provider: {type: openstack}
      cloud-config:
        Global:
          auth-url: ((openstack_auth_url))
          region: ((openstack_region))
          application-credential-id: ((openstack_application_id))
          application-credential-secret: ((openstack_application_secret))
- type: replace
  path: /instance_groups/name=control-plane/jobs/-
  value:
    name: cloud-controller-manager
    release: kubernetes
    properties:
      k8s-args: {bind-address: 127.0.0.1, configure-cloud-routes: false}
      tls: ((cloud_controller_manager))
- type: replace
  path: /instance_groups/name=control-plane/jobs/name=cluster-admin/properties/objects/-
  value:
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata: {name: cloud-controller-manager}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
    subjects: [{kind: User, name: "system:cloud-controller-manager"}]
- type: replace
  path: /instance_groups/name=worker/jobs/name=kubelet/properties/use-hostname?
  value: true
- type: replace
  path: /instance_groups/name=worker/jobs/name=kube-proxy/properties/use-hostname?
  value: true
- type: replace
  path: /variables/-
  value:
    name: cloud_controller_manager
    type: certificate
    options:
      ca: kubernetes_ca
      common_name: system:cloud-controller-manager
      extended_key_usage: [client_auth]
      key_length: 2048
