job: kube-scheduler
templates: ['*']
properties:
  tls: {ca: the authority, certificate: the certificate, private_key: the key}
links:
  kube-apiserver: {properties: {kubernetes-version: 1.34.3}}

tests:
- name: its configuration passes through, with the job's kubeconfig
  properties:
    kube-scheduler-configuration:
      clientConnection: {qps: 100}
      percentageOfNodesToScore: 30
  expect:
  - {process: args, contains: --config=/var/vcap/jobs/kube-scheduler/config/kube-scheduler.yml}
  - file: config/kube-scheduler.yml
    equals:
      apiVersion: kubescheduler.config.k8s.io/v1
      kind: KubeSchedulerConfiguration
      clientConnection: {kubeconfig: /var/vcap/jobs/kube-scheduler/config/kubeconfig, qps: 100}
      percentageOfNodesToScore: 30

- name: the path of the configuration is its own
  properties:
    k8s-args: {config: /etc/scheduler.yml}
  expect:
  - error: put the file's fields in the property `kube-scheduler-configuration`

- name: the configuration must be a map
  properties: {kube-scheduler-configuration: "percentageOfNodesToScore: 30"}
  expect:
  - error: "`kube-scheduler-configuration` must be a map"

- name: the static Pod is probed where the program listens
  properties:
    k8s-args: {bind-address: 127.0.0.1}
  expect:
  - file: config/pod.yml
    path: /spec/containers/0/livenessProbe/httpGet
    equals: {host: 127.0.0.1, port: 10259, path: /livez, scheme: HTTPS}
