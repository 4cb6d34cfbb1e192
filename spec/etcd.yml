job: etcd
templates: ['*']
instance: {ip: 10.0.1.4}
properties:
  tls: {ca: the authority, certificate: the certificate, private_key: the key}

tests:
- name: a member alone is a cluster of one
  expect:
  - process: flags
    contains:
      name: 10.0.1.4
      data-dir: /var/vcap/store/etcd/data
      listen-client-urls: https://10.0.1.4:2379
      initial-cluster: 10.0.1.4=https://10.0.1.4:2380
  - {process: flags, omits: initial-cluster-state}
  - {file: bin/etcd_ctl, omits: member add}
  - {file: config/ca.pem, equals: the authority}
  - {file: config/member.pem, equals: the certificate}
  - {file: config/member-key.pem, equals: the key}

- name: every member is listed, by index
  properties: {peer-port: 7001}
  links:
    etcd:
      instances: [{index: 1, address: 10.0.2.4}, {index: 0, address: 10.0.1.4}]
  expect:
  - process: flags
    path: /initial-cluster
    equals: 10.0.1.4=https://10.0.1.4:7001,10.0.2.4=https://10.0.2.4:7001

- name: a member of several joins as a learner, and as a static Pod cannot found a cluster
  instance: {index: 1, ip: 10.0.2.4}
  links: &two
    etcd:
      instances: [{address: 10.0.1.4}, {address: 10.0.2.4}]
  expect:
  - {file: bin/etcd_ctl, contains: ["other_hosts=10.0.1.4\n", founder=no, --learner]}
  - {file: config/pod.yml, path: /spec/containers/0/command, contains: --initial-cluster-state=existing}

- name: only the first member may found a cluster
  links: *two
  expect:
  - {file: bin/etcd_ctl, contains: founder=yes}

- name: the operator can form the cluster by etcd's own rules
  links: *two
  properties:
    k8s-args: {initial-cluster-state: new}
  expect:
  - {process: flags, path: /initial-cluster-state, equals: new}
  - {file: bin/etcd_ctl, omits: member add}

- name: 3.6 restores with etcdutl, and makes watchers start again
  expect:
  - {file: bin/member, contains: [bin/etcdutl snapshot restore, --mark-compacted]}

- name: the version decides the image and the restore tool
  properties: {etcd-version: 3.4.13}
  expect:
  - {file: config/pod.yml, path: /spec/containers/0/image, equals: "registry.k8s.io/etcd:3.4.13-0"}
  - {file: bin/member, contains: bin/etcdctl snapshot restore, omits: --mark-compacted}

- name: an IPv6 address is in brackets in a URL
  instance: {ip: "fd00::4"}
  expect:
  - {process: args, contains: "--listen-peer-urls=https://[fd00::4]:2380"}

- name: the operator's flag replaces the job's default
  properties:
    k8s-args: {data-dir: /mnt/etcd}
  expect:
  - process: args
    contains: --data-dir=/mnt/etcd
    omits: --data-dir=/var/vcap/store/etcd/data

- name: a configuration file is refused, since etcd would ignore every flag
  properties:
    k8s-args: {config-file: /etc/etcd.yml}
  expect:
  - error: owns `--config-file`

- name: a variable that collides with a flag is refused
  properties:
    extra-env: {ETCD_NAME: other}
  expect:
  - error: refuses `ETCD_NAME` together with `--name`

- name: etcdctl talks to this member
  expect:
  - {file: bin/etcdctl, contains: "--endpoints=https://10.0.1.4:2379"}

- name: the launcher, the monit file, the unit and the static Pod run the same process
  properties:
    k8s-args: {snapshot-count: 10000}
    extra-env: {GOGC: 50}
  expect:
  - {file: bin/etcd_ctl, snapshot: etcd_ctl}
  - {file: monit, snapshot: etcd.monit}
  - {file: config/etcd.service, snapshot: etcd.service}
  - {file: config/pod.yml, snapshot: etcd-pod.yml}
