# Example values for the variables that the files in ops-files/ ask for.

# admin-group.yml
admin_group: cluster-admins-2

# cloud/aws.yml
aws_cluster_id: kubernetes

# cloud/azure.yml
azure_tenant_id: 00000000-0000-0000-0000-000000000001
azure_subscription_id: 00000000-0000-0000-0000-000000000002
azure_client_id: 00000000-0000-0000-0000-000000000003
azure_client_secret: example-azure-secret
azure_resource_group: kubernetes
azure_location: westeurope
azure_vnet: kubernetes-vnet
azure_subnet: nodes
azure_security_group: kubernetes-nodes

# cloud/gcp.yml
gcp_project: example-project
gcp_network: kubernetes
gcp_node_tags: [kubernetes-worker]

# cloud/openstack.yml
openstack_auth_url: https://keystone.example.com:5000/v3
openstack_region: RegionOne
openstack_application_id: example-openstack-id
openstack_application_secret: example-openstack-secret

# cloud/vsphere.yml
vcenter_host: vcenter.example.com
vcenter_user: EXAMPLE\kubernetes
vcenter_password: example-"vcenter"-secret
vcenter_datacenters: dc1

# etcd-version.yml
etcd_version: 3.5.21

# external-etcd.yml
etcd_servers: ["https://etcd-0.example.com:2379", "https://etcd-1.example.com:2379", "https://etcd-2.example.com:2379"]
external_etcd:
  ca: the authority's certificate, in PEM
  certificate: the client's certificate, in PEM
  private_key: the client's key, in PEM

# feature-gates.yml
feature_gates: {MutableCSINodeAllocatableCount: true}

# go-runtime.yml
gomaxprocs: 3
gogc: 75
gomemlimit: 2GiB

# hostnames.yml
worker_hostnames: {10.0.16.4: node-a, 10.0.32.4: node-b, 10.0.48.4: node-c}

# kubernetes-version.yml
kubernetes_version: 1.34.1

# load-balancer.yml
api_host: api.example.com

# network-ranges.yml
service_cidr: 172.20.0.0/16
kubernetes_service_ip: 172.20.0.1
cluster_dns_ip: 172.20.0.10
pod_cidr: 100.64.0.0/14

# oidc.yml
oidc_issuer_url: https://login.example.com
oidc_client_id: kubernetes

# proxy.yml
proxy_url: http://proxy.example.com:3128
no_proxy: localhost,127.0.0.1,10.0.0.0/8,.svc,.cluster.local

# scale.yml
control_plane_instances: 3
worker_instances: 3

# static-ips.yml
control_plane_ips: [10.0.1.7, 10.0.2.7, 10.0.3.7]
worker_ips: [10.0.31.1, 10.0.47.1, 10.0.63.1]
