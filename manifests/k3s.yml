# A k3s cluster: three servers with embedded etcd, and three agents.
name: k3s

releases:
- {name: kubernetes, version: latest}

stemcells:
- {alias: default, os: ubuntu-noble, version: latest}

update: {canaries: 1, max_in_flight: 1, canary_watch_time: 10000-300000, update_watch_time: 10000-300000}

# Hosts have no BOSH DNS.
features:
  use_dns_addresses: false

instance_groups:
- name: server
  instances: 3
  azs: [z1, z2, z3]
  networks: [{name: control-plane}]
  vm_type: default
  stemcell: default
  jobs:
  - name: k3s-server
    release: kubernetes
    properties:
      k8s-args: {}
      k3s-server-configuration:
        secrets-encryption: true
        kubelet-arg:
        - kube-reserved=cpu=100m,memory=200Mi,ephemeral-storage=1Gi
      token: ((k3s_token))
      agent-token: ((k3s_agent_token))

- name: agent
  instances: 3
  azs: [z1, z2, z3]
  networks: [{name: worker}]
  vm_type: default
  stemcell: default
  jobs:
  - name: k3s-agent
    release: kubernetes
    properties:
      k8s-args: {}
      k3s-agent-configuration:
        kubelet-arg:
        - kube-reserved=cpu=100m,memory=200Mi,ephemeral-storage=1Gi
      token: ((k3s_agent_token))

variables:
- {name: k3s_token, type: password, options: {length: 40}}
- {name: k3s_agent_token, type: password, options: {length: 40}}
