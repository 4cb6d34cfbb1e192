job: cluster-admin
templates: ['*']
instance: {name: control-plane, ip: 10.0.1.4}
properties:
  tls: {ca: ca, certificate: admin, private_key: key}
links:
  kube-apiserver: {instance_group: control-plane}

tests:
- name: the kubeconfig holds its credentials, so it can be copied anywhere
  expect:
  - file: config/kubeconfig
    path: /clusters/0/cluster
    equals: {server: "https://10.0.1.4:6443", tls-server-name: kubernetes, certificate-authority-data: Y2E=}
  - {file: config/kubeconfig, path: /users/0/user, equals: {client-certificate-data: YWRtaW4=, client-key-data: a2V5}}

- name: it uses the load balancer even beside an API server
  links:
    kube-apiserver: {properties: {url: "https://api.example.com:6443"}}
  expect:
  - {file: config/kubeconfig, path: /clusters/0/cluster/server, equals: "https://api.example.com:6443"}

- name: post-start applies the objects
  properties:
    objects: [{apiVersion: v1, kind: Namespace, metadata: {name: team}}]
  expect:
  - {file: config/objects.yml, path: /items/kind=Namespace/metadata/name, equals: team}
  - {file: bin/post-start, contains: --filename=/var/vcap/jobs/cluster-admin/config/objects.yml}

- name: without objects it only waits
  expect:
  - {file: bin/post-start, contains: /readyz, omits: --filename}

- name: post-start is the super-administrator, on this host's API server
  links:
    kube-apiserver: {properties: {url: "https://api.example.com:6443"}}
  properties:
    super-admin: {certificate: super, private_key: key}
  expect:
  - {file: bin/post-start, contains: config/super-admin-kubeconfig}
  - {file: config/super-admin-kubeconfig, path: /clusters/0/cluster/server, equals: "https://10.0.1.4:6443"}
  - {file: config/super-admin-kubeconfig, path: /users/0/user/client-certificate-data, equals: c3VwZXI=}
  - {file: config/kubeconfig, omits: c3VwZXI=}

- name: post-start deletes the absent objects
  properties:
    absent-objects: [{apiVersion: v1, kind: Namespace, metadata: {name: old}}]
  expect:
  - {file: config/absent-objects.yml, path: /items/0/metadata/name, equals: old}
  - {file: bin/post-start, contains: delete --ignore-not-found}
