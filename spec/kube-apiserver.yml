job: kube-apiserver
templates: ['*']
instance: {ip: 10.0.1.4}
properties:
  tls: {ca: the authority, certificate: the certificate, private_key: the key}
  etcd:
    tls: {ca: etcd's authority, certificate: the etcd client, private_key: the etcd client's key}
  service-account: {public_key: the public key, private_key: the private key}
links:
  etcd:
    instances: [{address: 10.0.1.4}, {address: 10.0.2.4}]

tests:
- name: etcd's members and the number of API servers come from links
  links:
    etcd: {properties: {client-port: 4001}}
    kube-apiserver: {instances: [{}, {}, {}]}
  expect:
  - process: args
    contains: [--apiserver-count=3, "--etcd-servers=https://10.0.1.4:4001,https://10.0.2.4:4001"]

- name: an etcd of the operator's needs no link
  links: {etcd: null}
  properties:
    etcd: {servers: ["https://a.example.com:2379", "https://b.example.com:2379"]}
  expect:
  - {process: flags, path: /etcd-servers, equals: "https://a.example.com:2379,https://b.example.com:2379"}

- name: it needs some etcd
  links: {etcd: null}
  expect:
  - error: link `etcd`

- name: k8s-args pass through, as kubo writes them
  properties:
    k8s-args:
      authorization-mode: [Node, RBAC]
      feature-gates: {A: true, B: false}
      profiling: null
      request-timeout: 2m
  expect:
  - process: args
    contains: ["--authorization-mode=Node,RBAC", "--feature-gates=A=true,B=false", --profiling, --request-timeout=2m]

- name: kubeadm's list keeps the order of repeats
  properties:
    k8s-args:
    - {name: service-account-issuer, value: "https://new.example.com"}
    - {name: service-account-issuer, value: "https://earlier.example.com"}
  expect:
  - process: args
    contains: ["--service-account-issuer=https://new.example.com", "--service-account-issuer=https://earlier.example.com"]

- name: a flag that takes one item at a time is repeated
  properties:
    k8s-args: {oidc-required-claim: {team: a, tier: b}}
  expect:
  - {process: args, contains: [--oidc-required-claim=team=a, --oidc-required-claim=tier=b]}

- name: its own flags are refused, with what to set instead
  properties:
    k8s-args: {apiserver-count: 1, etcd-servers: x, cloud-provider: aws, cloud-config: x}
  expect:
  - error: set the group's `instances`
  - error: set the property `etcd.servers`
  - error: owns `--cloud-provider`
  - error: owns `--cloud-config`

- name: a configuration is written and named only when it is given
  properties:
    audit-policy: {kind: Policy, rules: [{level: Metadata}]}
  expect:
  - {file: config/audit-policy.yml, equals: {kind: Policy, rules: [{level: Metadata}]}}
  - {file: config/encryption-configuration.yml, equals: ""}
  - process: flags
    contains: {audit-policy-file: /var/vcap/jobs/kube-apiserver/config/audit-policy.yml}
    omits: [encryption-provider-config, admission-control-config-file, authentication-config, authorization-config]

- name: 1.34 is given nothing of a cloud provider
  links: &cloud
    cloud-provider:
      properties: {cloud-provider: {type: aws}, cloud-config: {Global: {Zone: a}}}
  expect:
  - {process: flags, omits: [cloud-provider, cloud-config]}
  - {file: config/cloud-config, omits: Zone}

- name: 1.32 still takes the cloud flags
  links: *cloud
  properties: {kubernetes-version: "1.32"}
  expect:
  - {process: args, contains: [--cloud-provider=external, --cloud-config=/var/vcap/jobs/kube-apiserver/config/cloud-config]}
  - {file: config/cloud-config, equals: "[Global]\nZone = \"a\"\n"}

- name: the image follows the version
  properties: {kubernetes-version: v1.35.2, image-repository: mirror.example.com/k8s}
  expect:
  - {file: config/pod.yml, path: /spec/containers/0/image, equals: "mirror.example.com/k8s/kube-apiserver:v1.35.2"}

- name: a version without a patch release gets the first
  properties: {kubernetes-version: 1.30}
  expect:
  - {file: config/pod.yml, path: /spec/containers/0/image, equals: "registry.k8s.io/kube-apiserver:v1.30.0"}

- name: a URL with two ports is refused
  properties: {url: "https://api.example.com:443:6443"}
  expect:
  - error: must be https://HOST or https://HOST:PORT

- name: the static Pod has the operator's port, environment and volumes
  properties:
    k8s-args: {secure-port: 8443}
    extra-env: [{name: GOMEMLIMIT, value: 2GiB}, {name: NOTE, value: "$(GOMEMLIMIT)"}]
    extra-volumes:
    - {name: webhooks, hostPath: /srv/webhooks, mountPath: /webhooks, readOnly: true}
    - {name: ca-certs, hostPath: /etc/pki}
  expect:
  - {file: config/pod.yml, path: /spec/containers/0/readinessProbe/httpGet/port, equals: 8443}
  - file: config/pod.yml
    path: /spec/containers/0/env
    equals: [{name: GOMEMLIMIT, value: 2GiB}, {name: NOTE, value: "$$(GOMEMLIMIT)"}]
  - file: config/pod.yml
    path: /spec/containers/0/volumeMounts
    contains: {name: webhooks, mountPath: /webhooks, readOnly: true}
  - {file: config/pod.yml, path: /spec/volumes/name=ca-certs/hostPath/path, equals: /etc/pki}
