# Runs the cloud controller manager for Azure. It uses a service principal.
# Variables: azure_tenant_id, azure_subscription_id, azure_client_id, azure_client_secret, azure_resource_group,
# azure_location, azure_vnet, azure_subnet, azure_security_group.
- type: replace
  path: /instance_groups/name=control-plane/jobs/-
  value:
    name: cloud-provider
    release: kubernetes
    properties:
      cloud-provider: {type: azure}
      cloud-config:
        cloud: AzurePublicCloud
        tenantId: ((azure_tenant_id))
        subscriptionId: ((azure_subscription_id))
        aadClientId: ((azure_client_id))
        aadClientSecret: ((azure_client_secret))
        resourceGroup: ((azure_resource_group))
        location: ((azure_location))
        vnetName: ((azure_vnet))
        subnetName: ((azure_subnet))
        securityGroupName: ((azure_security_group))
        vmType: standard
        loadBalancerSku: standard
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
