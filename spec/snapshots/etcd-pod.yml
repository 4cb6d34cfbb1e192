apiVersion: v1
kind: Pod
metadata:
  name: etcd
  namespace: kube-system
  labels:
    component: etcd
    tier: control-plane
spec:
  hostNetwork: true
  priority: 2000001000
  priorityClassName: system-node-critical
  securityContext:
    seccompProfile:
      type: RuntimeDefault
  containers:
  - name: etcd
    image: "registry.k8s.io/etcd:3.6.5-0"
    command:
    - etcd
    - "--name=10.0.1.4"
    - "--data-dir=/var/vcap/store/etcd/data"
    - "--listen-client-urls=https://10.0.1.4:2379"
    - "--advertise-client-urls=https://10.0.1.4:2379"
    - "--listen-peer-urls=https://10.0.1.4:2380"
    - "--initial-advertise-peer-urls=https://10.0.1.4:2380"
    - "--initial-cluster=10.0.1.4=https://10.0.1.4:2380"
    - "--trusted-ca-file=/var/vcap/jobs/etcd/config/ca.pem"
    - "--cert-file=/var/vcap/jobs/etcd/config/member.pem"
    - "--key-file=/var/vcap/jobs/etcd/config/member-key.pem"
    - "--peer-trusted-ca-file=/var/vcap/jobs/etcd/config/ca.pem"
    - "--peer-cert-file=/var/vcap/jobs/etcd/config/member.pem"
    - "--peer-key-file=/var/vcap/jobs/etcd/config/member-key.pem"
    - "--snapshot-count=10000"
    env:
    - name: GOGC
      value: "50"
    volumeMounts:
    - {name: config, mountPath: /var/vcap/jobs/etcd/config, readOnly: true}
    - {name: store, mountPath: /var/vcap/store/etcd, readOnly: false}
  volumes:
  - {name: config, hostPath: {path: /var/vcap/jobs/etcd/config, type: Directory}}
  - {name: store, hostPath: {path: /var/vcap/store/etcd, type: DirectoryOrCreate}}
