job: kube-proxy
templates: ['*']
instance: {ip: 10.0.16.4}
properties:
  tls: {ca: the authority, certificate: the certificate, private_key: the key}
links:
  kube-apiserver: {}

tests:
- name: its configuration passes through, with the node's name
  properties:
    kube-proxy-configuration: {featureGates: {NFTablesProxyMode: true}}
  expect:
  - {process: args, equals: [--config=/var/vcap/jobs/kube-proxy/config/kube-proxy.yml]}
  - file: config/kube-proxy.yml
    contains: {kind: KubeProxyConfiguration, hostnameOverride: 10.0.16.4, featureGates: {NFTablesProxyMode: true}}

- name: a node can be named after its host
  properties: {use-hostname: true}
  expect:
  - {file: config/kube-proxy.yml, path: /hostnameOverride, equals: ""}

- name: the path of the configuration is its own
  properties:
    k8s-args: {config: /etc/proxy.yml}
  expect:
  - error: put the file's fields in the property `kube-proxy-configuration`

- name: it needs a certificate
  properties: {tls: {certificate: null}}
  expect:
  - error: property `tls.certificate`

- name: every path follows the root
  root: /opt/cluster
  expect:
  - {process: executable, equals: /opt/cluster/packages/kubernetes/bin/kube-proxy}
  - {file: bin/kube-proxy_ctl, omits: /var/vcap}
  - {file: config/kube-proxy.service, matches: "^ExecStart=/opt/cluster/jobs/kube-proxy/bin/kube-proxy_ctl run$"}
