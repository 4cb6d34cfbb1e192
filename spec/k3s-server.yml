job: k3s-server
templates: ['*']
instance: {ip: 10.0.1.4}
properties: {token: sesame}

tests:
- name: the first server starts the cluster
  expect:
  - {process: args, equals: [server, --config=/var/vcap/jobs/k3s-server/config/config.yaml]}
  - file: config/config.yaml
    equals:
      data-dir: /var/vcap/store/k3s-server
      token-file: /var/vcap/jobs/k3s-server/config/token
      cluster-init: true
      node-ip: 10.0.1.4
  - {file: config/token, equals: sesame}

- name: the others join it
  instance: {index: 1, ip: 10.0.2.4}
  links:
    k3s-server:
      instances: [{address: 10.0.1.4}, {address: 10.0.2.4}]
      properties: {k8s-args: {https-listen-port: 7443}}
  expect:
  - {file: config/config.yaml, path: /server, equals: "https://10.0.1.4:7443"}
  - {file: config/config.yaml, path: /cluster-init, exists: false}

- name: servers with a datastore neither start nor join
  properties:
    k3s-server-configuration: {datastore-endpoint: "postgres://db.example.com/k3s"}
  expect:
  - {file: config/config.yaml, omits: ["cluster-init:", "server:"]}

- name: a repeatable setting in both places stays in both, for k3s to add up
  properties:
    k3s-server-configuration: {kubelet-arg: [max-pods=50]}
    k8s-args:
      kubelet-arg: ["kube-reserved=cpu=100m,memory=200Mi,ephemeral-storage=1Gi", "v=2"]
  expect:
  - {file: config/config.yaml, path: /kubelet-arg, equals: [max-pods=50]}
  - process: args
    contains: ["--kubelet-arg=kube-reserved=cpu=100m,memory=200Mi,ephemeral-storage=1Gi", --kubelet-arg=v=2]

- name: the path of the configuration is its own, in either spelling
  properties:
    k8s-args: {config: a, c: b}
  expect:
  - error: owns `--config`
  - error: owns `--c`
