# A Kubernetes cluster. The jobs pass flags and configuration straight through; the opinions are here.
name: kubernetes

releases:
- {name: kubernetes, version: latest}

stemcells:
- {alias: default, os: ubuntu-noble, version: latest}

update: {canaries: 1, max_in_flight: 1, canary_watch_time: 10000-300000, update_watch_time: 10000-300000}

# Hosts have no BOSH DNS.
features:
  use_dns_addresses: false

instance_groups:
- name: control-plane
  instances: 3
  azs: [z1, z2, z3]
  networks: [{name: control-plane}]
  vm_type: default
  stemcell: default
  jobs:
  - name: etcd
    release: kubernetes
    properties:
      etcd-version: 3.6.5
      k8s-args:
        client-cert-auth: true
        peer-client-cert-auth: true
      tls: ((etcd_member))
  - name: kube-apiserver
    release: kubernetes
    properties:
      # Every other job follows this version.
      kubernetes-version: 1.34.3
      k8s-args:
        allow-privileged: true
        authorization-mode: [Node, RBAC]
        enable-admission-plugins: [NodeRestriction]
        kubelet-preferred-address-types: [InternalIP, ExternalIP, Hostname]
        profiling: false
        requestheader-allowed-names: [front-proxy-client]
        requestheader-extra-headers-prefix: [X-Remote-Extra-]
        requestheader-group-headers: [X-Remote-Group]
        requestheader-username-headers: [X-Remote-User]
        service-account-issuer: https://kubernetes.default.svc.cluster.local
        service-cluster-ip-range: 10.96.0.0/16
      tls: ((kube_apiserver))
      etcd:
        tls: ((etcd_client))
      kubelet-client:
        certificate: ((kubelet_client.certificate))
        private_key: ((kubelet_client.private_key))
      front-proxy: ((front_proxy_client))
      service-account:
        public_key: ((service_account_key.public_key))
        private_key: ((service_account_key.private_key))
  - name: kube-controller-manager
    release: kubernetes
    properties:
      k8s-args:
        allocate-node-cidrs: true
        # Otherwise it exits when it starts before the API server is ready.
        authentication-skip-lookup: true
        bind-address: 127.0.0.1
        cluster-cidr: 10.200.0.0/13
        profiling: false
        service-cluster-ip-range: 10.96.0.0/16
        # Under RBAC the controllers have no rights without this.
        use-service-account-credentials: true
      tls: ((kube_controller_manager))
      cluster-signing:
        certificate: ((kubernetes_ca.certificate))
        private_key: ((kubernetes_ca.private_key))
      service-account:
        private_key: ((service_account_key.private_key))
  - name: kube-scheduler
    release: kubernetes
    properties:
      k8s-args:
        bind-address: 127.0.0.1
      kube-scheduler-configuration:
        apiVersion: kubescheduler.config.k8s.io/v1
        kind: KubeSchedulerConfiguration
        enableProfiling: false
      tls: ((kube_scheduler))
  - name: cluster-admin
    release: kubernetes
    properties:
      tls: ((cluster_admin))
      super-admin:
        certificate: ((cluster_super_admin.certificate))
        private_key: ((cluster_super_admin.private_key))
      absent-objects:
      # With this binding, whoever may ask for a node's certificate is given any node's.
      - {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: kubelet-bootstrap-approval}}
      objects:
      # The administrator's rights come from this binding, so they can be taken away.
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: cluster-admins}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
        subjects: [{kind: Group, name: cluster-admins}]
      # A node is given a certificate in its own name without approval.
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: kubelet-renewal}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "system:certificates.k8s.io:certificatesigningrequests:selfnodeclient"}
        subjects: [{kind: Group, name: "system:nodes"}]
      # A host whose node name is not known when rendering may ask, and an administrator decides.
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: kubelet-bootstrap}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "system:node-bootstrapper"}
        subjects: [{kind: Group, name: "system:bootstrappers"}]
      # The API server may reach kubelets, for logs and exec.
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: kube-apiserver-kubelet-client}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "system:kubelet-api-admin"}
        subjects: [{kind: User, name: "kube-apiserver-kubelet-client"}]

- name: worker
  instances: 3
  azs: [z1, z2, z3]
  networks: [{name: worker}]
  vm_type: default
  stemcell: default
  jobs:
  - name: kubelet
    release: kubernetes
    properties:
      k8s-args: {}
      kubelet-configuration:
        apiVersion: kubelet.config.k8s.io/v1beta1
        kind: KubeletConfiguration
        authentication:
          anonymous: {enabled: false}
          webhook: {enabled: true}
        authorization: {mode: Webhook}
        cgroupDriver: systemd
        clusterDNS: [10.96.0.10]
        clusterDomain: cluster.local
        containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
        readOnlyPort: 0
        rotateCertificates: true
      tls: ((kubelet_bootstrap))
  - name: kube-proxy
    release: kubernetes
    properties:
      k8s-args: {}
      kube-proxy-configuration:
        apiVersion: kubeproxy.config.k8s.io/v1alpha1
        kind: KubeProxyConfiguration
        clusterCIDR: 10.200.0.0/13
      tls: ((kube_proxy))

variables:
- name: kubernetes_ca
  type: certificate
  options: {is_ca: true, common_name: kubernetes-ca, duration: 3650, key_length: 2048}
- name: etcd_ca
  type: certificate
  options: {is_ca: true, common_name: etcd-ca, duration: 3650, key_length: 2048}
- name: front_proxy_ca
  type: certificate
  options: {is_ca: true, common_name: front-proxy-ca, duration: 3650, key_length: 2048}
- name: service_account_key
  type: rsa
- name: etcd_member
  type: certificate
  options:
    ca: etcd_ca
    common_name: etcd
    # Every address that the cloud config can give a member.
    alternative_names: [127.0.0.1,
      10.0.1.4, 10.0.1.5, 10.0.1.6, 10.0.2.4, 10.0.2.5, 10.0.2.6, 10.0.3.4, 10.0.3.5, 10.0.3.6]
    extended_key_usage: [server_auth, client_auth]
    key_length: 2048
- name: kube_apiserver
  type: certificate
  options:
    ca: kubernetes_ca
    common_name: kube-apiserver
    # The jobs check for `kubernetes`, and Pods for the first service address. The rest are for other clients.
    alternative_names: [kubernetes, kubernetes.default, kubernetes.default.svc, kubernetes.default.svc.cluster.local,
      10.96.0.1, localhost, 127.0.0.1,
      10.0.1.4, 10.0.1.5, 10.0.1.6, 10.0.2.4, 10.0.2.5, 10.0.2.6, 10.0.3.4, 10.0.3.5, 10.0.3.6]
    extended_key_usage: [server_auth]
    key_length: 2048
- name: etcd_client
  type: certificate
  options:
    ca: etcd_ca
    common_name: kube-apiserver-etcd-client
    extended_key_usage: [client_auth]
    key_length: 2048
- name: front_proxy_client
  type: certificate
  options:
    ca: front_proxy_ca
    common_name: front-proxy-client
    extended_key_usage: [client_auth]
    key_length: 2048
- name: kubelet_client
  type: certificate
  options:
    ca: kubernetes_ca
    common_name: kube-apiserver-kubelet-client
    extended_key_usage: [client_auth]
    key_length: 2048
- name: kube_controller_manager
  type: certificate
  options:
    ca: kubernetes_ca
    common_name: system:kube-controller-manager
    extended_key_usage: [client_auth]
    key_length: 2048
- name: kube_scheduler
  type: certificate
  options:
    ca: kubernetes_ca
    common_name: system:kube-scheduler
    extended_key_usage: [client_auth]
    key_length: 2048
- name: kube_proxy
  type: certificate
  options:
    ca: kubernetes_ca
    common_name: system:kube-proxy
    extended_key_usage: [client_auth]
    key_length: 2048
# Each worker gets a copy with its own name and key, and these dates.
- name: kubelet_bootstrap
  type: certificate
  options:
    ca: kubernetes_ca
    common_name: kubelet-bootstrap
    organization: system:bootstrappers
    extended_key_usage: [client_auth]
    key_length: 2048
- name: cluster_admin
  type: certificate
  options:
    ca: kubernetes_ca
    common_name: admin
    organization: cluster-admins
    extended_key_usage: [client_auth]
    key_length: 2048
# Its group skips authorization and cannot be revoked, so it stays on the control-plane hosts.
- name: cluster_super_admin
  type: certificate
  options:
    ca: kubernetes_ca
    common_name: super-admin
    organization: system:masters
    extended_key_usage: [client_auth]
    key_length: 2048
