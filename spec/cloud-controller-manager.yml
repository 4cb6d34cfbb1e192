job: cloud-controller-manager
templates: ['*']
properties:
  tls: {ca: the authority, certificate: the certificate, private_key: the key}
links:
  kube-apiserver: {}
  cloud-provider:
    properties: {cloud-provider: {type: aws}, cloud-config: {Global: {KubernetesClusterID: blue}}}

tests:
- name: it is given the provider's name and settings
  expect:
  - process: args
    contains: [--cloud-provider=aws, --cloud-config=/var/vcap/jobs/cloud-controller-manager/config/cloud-config]
  - {file: config/cloud-config, equals: "[Global]\nKubernetesClusterID = \"blue\"\n"}

- name: a provider without settings gets no file
  links:
    cloud-provider: {properties: {cloud-config: null}}
  expect:
  - {process: flags, omits: cloud-config}

- name: it needs the cloud-provider job
  links: {cloud-provider: null}
  expect:
  - error: the link `cloud-provider`

- name: the static Pod runs the provider's program from its image
  properties: {executable: /usr/bin/aws-cloud-controller-manager, image: "example.com/aws:v1"}
  expect:
  - {process: executable, equals: /usr/bin/aws-cloud-controller-manager}
  - {file: config/pod.yml, path: /spec/containers/0/command/0, equals: aws-cloud-controller-manager}
  - {file: config/pod.yml, path: /spec/containers/0/image, equals: "example.com/aws:v1"}

- name: without an image there is no static Pod
  expect:
  - {file: config/pod.yml, equals: ""}
