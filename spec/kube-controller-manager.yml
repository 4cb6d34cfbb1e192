job: kube-controller-manager
templates: ['*']
instance: {name: control-plane, ip: 10.0.2.4}
properties:
  tls: {ca: the authority, certificate: the certificate, private_key: the key}
  service-account: {private_key: the private key}
links:
  kube-apiserver:
    instance_group: control-plane
    instances: [{address: 10.0.1.4}, {address: 10.0.2.4}]
    properties: {kubernetes-version: 1.34.3}

tests:
- name: it uses the API server on its own host, on the operator's port
  links:
    kube-apiserver:
      properties: {url: "https://api.example.com", k8s-args: {secure-port: 8443}}
  expect:
  - {file: config/kubeconfig, path: /clusters/0/cluster/server, equals: "https://10.0.2.4:8443"}

- name: its version is the API server's
  links:
    kube-apiserver: {properties: {kubernetes-version: 1.35.1}}
  expect:
  - {file: config/pod.yml, path: /spec/containers/0/image, equals: "registry.k8s.io/kube-controller-manager:v1.35.1"}

- name: a version of its own wins
  properties: {kubernetes-version: 1.33.4}
  expect:
  - {file: config/pod.yml, path: /spec/containers/0/image, equals: "registry.k8s.io/kube-controller-manager:v1.33.4"}

- name: it signs certificates only when it has an authority
  expect:
  - {process: flags, omits: [cluster-signing-cert-file, cluster-signing-key-file, cloud-provider]}

- name: an authority is written and named
  properties:
    cluster-signing: {certificate: the signer, private_key: the signer's key}
  expect:
  - {process: flags, path: /cluster-signing-key-file, equals: /var/vcap/jobs/kube-controller-manager/config/signing-key.pem}
  - {file: config/signing-key.pem, equals: the signer's key}

- name: a cloud provider is external
  links:
    cloud-provider: {properties: {cloud-provider: {type: gce}}}
  expect:
  - {process: flags, contains: {cloud-provider: external}, omits: cloud-config}

- name: 1.30 can use a built-in provider
  properties: {kubernetes-version: "1.30"}
  links: &built-in
    cloud-provider: {properties: {cloud-provider: {type: gce, external: false}}}
  expect:
  - {process: args, contains: --cloud-provider=gce}

- name: 1.34 has no built-in provider
  links: *built-in
  expect:
  - error: no built-in providers since 1.31

- name: the cloud flags are its own
  properties:
    k8s-args: {cloud-provider: external}
  expect:
  - error: add the `cloud-provider` job
