job: k3s-agent
templates: ['*']
instance: {ip: 10.0.16.4}
properties: {token: sesame}
links:
  k3s-server: {instances: [{address: 10.0.1.4}]}

tests:
- name: it joins the first server
  expect:
  - {process: args, equals: [agent, --config=/var/vcap/jobs/k3s-agent/config/config.yaml]}
  - {file: config/config.yaml, contains: {server: "https://10.0.1.4:6443", node-ip: 10.0.16.4}}

- name: a server of the operator's needs no link
  links: {k3s-server: null}
  properties:
    k3s-agent-configuration: {server: "https://k3s.example.com:6443"}
  expect:
  - {file: config/config.yaml, path: /server, equals: "https://k3s.example.com:6443"}

- name: a map of kubelet flags is one argument for each
  properties:
    k8s-args:
      kubelet-arg:
        eviction-hard: {memory.available: 100Mi}
        kube-reserved: {cpu: 100m, memory: 200Mi}
  expect:
  - process: args
    contains: ["--kubelet-arg=eviction-hard=memory.available<100Mi", "--kubelet-arg=kube-reserved=cpu=100m,memory=200Mi"]

- name: an address among the flags is the node's only one
  properties:
    k8s-args: {node-ip: 192.168.0.4}
  expect:
  - {file: config/config.yaml, path: /node-ip, exists: false}

- name: containers outlive the unit
  expect:
  - {file: config/k3s-agent.service, contains: [Delegate=yes, KillMode=process]}
