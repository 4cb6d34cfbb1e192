job: kubelet
templates: ['*']
instance: {ip: 10.0.16.4, id: 5b2e, az: z2}
properties:
  tls: {ca: the authority, certificate: the certificate, private_key: the key}
links:
  kube-apiserver: {instances: [{address: 10.0.1.4}]}

tests:
- name: it bootstraps an identity of its own, and keeps it in its store
  expect:
  - process: flags
    contains:
      bootstrap-kubeconfig: /var/vcap/jobs/kubelet/config/bootstrap-kubeconfig
      kubeconfig: /var/vcap/store/kubelet/kubeconfig
      hostname-override: 10.0.16.4
  - {file: config/bootstrap-kubeconfig, path: /clusters/0/cluster/server, equals: "https://10.0.1.4:6443"}

- name: it prefers the API's load balancer
  links:
    kube-apiserver: {properties: {url: "https://api.example.com:6443"}}
  expect:
  - {file: config/bootstrap-kubeconfig, path: /clusters/0/cluster/server, equals: "https://api.example.com:6443"}

- name: the load balancer may have an IPv6 address
  links:
    kube-apiserver: {properties: {url: "https://[fd00::1]:6443"}}
  expect:
  - {file: config/bootstrap-kubeconfig, path: /clusters/0/cluster/server, equals: "https://[fd00::1]:6443"}

- name: a URL that is not of HTTPS is refused
  links:
    kube-apiserver: {properties: {url: api.example.com}}
  expect:
  - error: must be https://HOST or https://HOST:PORT

- name: the operator's labels follow the job's
  properties:
    k8s-args: {node-labels: {pool: blue}}
  expect:
  - {process: flags, path: /node-labels, equals: "spec.ip=10.0.16.4,bosh.id=5b2e,bosh.zone=z2,pool=blue"}

- name: the job's labels cannot be set
  properties:
    k8s-args: {node-labels: "pool=blue,bosh.zone=z9"}
  expect:
  - error: owns the key `bosh.zone` of `--node-labels`

- name: its own flags are refused
  properties:
    k8s-args: {config: x, hostname-override: x, cloud-provider: x, cloud-config: x}
  expect:
  - error: put the file's fields in the property `kubelet-configuration`
  - error: set the property `use-hostname`
  - error: owns `--cloud-provider`
  - error: owns `--cloud-config`

- name: a node can be named after its host
  properties: {use-hostname: true}
  expect:
  - {process: flags, omits: hostname-override}

- name: eviction thresholds are written with <
  properties:
    k8s-args:
      eviction-hard: {memory.available: 100Mi, nodefs.available: 10%}
      kube-reserved: {cpu: 100m}
  expect:
  - {process: args, contains: ["--eviction-hard=memory.available<100Mi,nodefs.available<10%", --kube-reserved=cpu=100m]}
  - {file: bin/kubelet_ctl, contains: "'--eviction-hard=memory.available<100Mi,nodefs.available<10%'"}

- name: its configuration passes through, with the job's authority
  properties:
    kubelet-configuration:
      authentication: {anonymous: {enabled: false}}
      maxPods: 50
  expect:
  - file: config/kubelet.yml
    equals:
      apiVersion: kubelet.config.k8s.io/v1beta1
      kind: KubeletConfiguration
      authentication:
        anonymous: {enabled: false}
        x509: {clientCAFile: /var/vcap/jobs/kubelet/config/ca.pem}
      maxPods: 50

- name: 1.34 is not given the cloud's credentials
  links: &cloud
    cloud-provider:
      properties: {cloud-provider: {type: openstack}, cloud-config: {Global: {password: sesame}}}
  expect:
  - {process: flags, contains: {cloud-provider: external}, omits: cloud-config}
  - {file: config/cloud-config, omits: sesame}

- name: 1.33 takes a cloud config but would not read it
  links: *cloud
  properties: {kubernetes-version: "1.33"}
  expect:
  - {process: flags, omits: cloud-config}
  - {file: config/cloud-config, omits: sesame}

- name: a built-in provider needs the cloud config
  links:
    kube-apiserver: {properties: {kubernetes-version: "1.30"}}
    cloud-provider:
      properties: {cloud-provider: {type: gce, external: false}, cloud-config: {Global: {multizone: true}}}
  expect:
  - {process: args, contains: [--cloud-provider=gce, --cloud-config=/var/vcap/jobs/kubelet/config/cloud-config]}
