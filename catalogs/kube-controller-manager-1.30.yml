# Made by `jobsmith flags import` from kube-controller-manager 1.30.3 (Apache-2.0).
format: 1
component: kube-controller-manager
version: '1.30'
flags:
  allocate-node-cidrs: bool
  allow-metric-labels: pair
  allow-metric-labels-manifest: string
  allow-untagged-cloud: bool deprecated
  attach-detach-reconcile-sync-period: duration = 1m0s
  authentication-kubeconfig: string
  authentication-skip-lookup: bool
  authentication-token-webhook-cache-ttl: duration = 10s
  authentication-tolerate-lookup-failure: bool
  authorization-always-allow-paths: list
  authorization-kubeconfig: string
  authorization-webhook-cache-authorized-ttl: duration = 10s
  authorization-webhook-cache-unauthorized-ttl: duration = 10s
  bind-address: ip = 0.0.0.0
  cert-dir: string
  cidr-allocator-type: string = RangeAllocator
  client-ca-file: string
  cloud-config: string
  cloud-provider: string
  cloud-provider-gce-lb-src-cidrs: string = 130.211.0.0/22,209.85.152.0/22,209.85.204.0/22,35.191.0.0/16
  cluster-cidr: string
  cluster-name: string = kubernetes
  cluster-signing-cert-file: string
  cluster-signing-duration: duration = 8760h0m0s
  cluster-signing-key-file: string
  cluster-signing-kube-apiserver-client-cert-file: string
  cluster-signing-kube-apiserver-client-key-file: string
  cluster-signing-kubelet-client-cert-file: string
  cluster-signing-kubelet-client-key-file: string
  cluster-signing-kubelet-serving-cert-file: string
  cluster-signing-kubelet-serving-key-file: string
  cluster-signing-legacy-unknown-cert-file: string
  cluster-signing-legacy-unknown-key-file: string
  concurrent-cron-job-syncs: int32 = 5
  concurrent-deployment-syncs: int32 = 5
  concurrent-endpoint-syncs: int32 = 5
  concurrent-ephemeralvolume-syncs: int32 = 5
  concurrent-gc-syncs: int32 = 20
  concurrent-horizontal-pod-autoscaler-syncs: int32 = 5
  concurrent-job-syncs: int32 = 5
  concurrent-namespace-syncs: int32 = 10
  concurrent-rc-syncs: int32 = 5
  concurrent-replicaset-syncs: int32 = 5
  concurrent-resource-quota-syncs: int32 = 5
  concurrent-service-endpoint-syncs: int32 = 5
  concurrent-service-syncs: int32 = 1
  concurrent-serviceaccount-token-syncs: int32 = 5
  concurrent-statefulset-syncs: int32 = 5
  concurrent-ttl-after-finished-syncs: int32 = 5
  concurrent-validating-admission-policy-status-syncs: int32 = 5
  configure-cloud-routes: bool = true
  contention-profiling: bool
  controller-start-interval: duration
  controllers: list = *
  disable-attach-detach-reconcile-sync: bool
  disable-force-detach-on-timeout: bool
  disabled-metrics: list
  enable-dynamic-provisioning: bool = true
  enable-garbage-collector: bool = true
  enable-hostpath-provisioner: bool
  enable-leader-migration: bool
  endpoint-updates-batch-period: duration
  endpointslice-updates-batch-period: duration
  external-cloud-volume-plugin: string
  feature-gates: gates
  flex-volume-plugin-dir: string
  help: switch
  horizontal-pod-autoscaler-cpu-initialization-period: duration = 5m0s
  horizontal-pod-autoscaler-downscale-delay: duration deprecated = 5m0s
  horizontal-pod-autoscaler-downscale-stabilization: duration = 5m0s
  horizontal-pod-autoscaler-initial-readiness-delay: duration = 30s
  horizontal-pod-autoscaler-sync-period: duration = 15s
  horizontal-pod-autoscaler-tolerance: float = 0.1
  horizontal-pod-autoscaler-upscale-delay: duration deprecated = 3m0s
  http2-max-streams-per-connection: int
  kube-api-burst: int32 = 30
  kube-api-content-type: string = application/vnd.kubernetes.protobuf
  kube-api-qps: float = 20
  kubeconfig: string
  large-cluster-size-threshold: int32 = 50
  leader-elect: bool = true
  leader-elect-lease-duration: duration = 15s
  leader-elect-renew-deadline: duration = 10s
  leader-elect-resource-lock: string = leases
  leader-elect-resource-name: string = kube-controller-manager
  leader-elect-resource-namespace: string = kube-system
  leader-elect-retry-period: duration = 2s
  leader-migration-config: string
  legacy-service-account-token-clean-up-period: duration = 8760h0m0s
  log-flush-frequency: duration = 5s
  log-json-info-buffer-size: quantity
  log-json-split-stream: bool
  log-text-info-buffer-size: quantity
  log-text-split-stream: bool
  logging-format: string = text
  master: string
  max-endpoints-per-slice: int32 = 100
  min-resync-period: duration = 12h0m0s
  mirroring-concurrent-service-endpoint-syncs: int32 = 5
  mirroring-endpointslice-updates-batch-period: duration
  mirroring-max-endpoints-per-subset: int32 = 1000
  namespace-sync-period: duration = 5m0s
  node-cidr-mask-size: int32
  node-cidr-mask-size-ipv4: int32
  node-cidr-mask-size-ipv6: int32
  node-eviction-rate: float = 0.1
  node-monitor-grace-period: duration = 40s
  node-monitor-period: duration = 5s
  node-startup-grace-period: duration = 1m0s
  node-sync-period: duration deprecated
  permit-address-sharing: bool
  permit-port-sharing: bool
  profiling: bool = true
  pv-recycler-increment-timeout-nfs: int32 = 30
  pv-recycler-minimum-timeout-hostpath: int32 = 60
  pv-recycler-minimum-timeout-nfs: int32 = 300
  pv-recycler-pod-template-filepath-hostpath: string
  pv-recycler-pod-template-filepath-nfs: string
  pv-recycler-timeout-increment-hostpath: int32 = 30
  pvclaimbinder-sync-period: duration = 15s
  requestheader-allowed-names: list
  requestheader-client-ca-file: string
  requestheader-extra-headers-prefix: list = x-remote-extra-
  requestheader-group-headers: list = x-remote-group
  requestheader-username-headers: list = x-remote-user
  resource-quota-sync-period: duration = 5m0s
  root-ca-file: string
  route-reconciliation-period: duration = 10s
  secondary-node-eviction-rate: float = 0.01
  secure-port: int = 10257
  service-account-private-key-file: string
  service-cluster-ip-range: string
  show-hidden-metrics-for-version: string
  terminated-pod-gc-threshold: int32 = 12500
  tls-cert-file: string
  tls-cipher-suites: list
  tls-min-version: string
  tls-private-key-file: string
  tls-sni-cert-key: repeated
  unhealthy-zone-threshold: float = 0.55
  use-service-account-credentials: bool
  v: level
  version: switch
  vmodule: string
  volume-host-allow-local-loopback: bool deprecated = true
  volume-host-cidr-denylist: string deprecated
values:
  controllers: bootstrap-signer-controller certificatesigningrequest-approving-controller certificatesigningrequest-cleaner-controller certificatesigningrequest-signing-controller cloud-node-lifecycle-controller clusterrole-aggregation-controller cronjob-controller daemonset-controller deployment-controller disruption-controller endpoints-controller endpointslice-controller endpointslice-mirroring-controller ephemeral-volume-controller garbage-collector-controller horizontal-pod-autoscaler-controller job-controller legacy-serviceaccount-token-cleaner-controller namespace-controller node-ipam-controller node-lifecycle-controller node-route-controller persistentvolume-attach-detach-controller persistentvolume-binder-controller persistentvolume-expander-controller persistentvolume-protection-controller persistentvolumeclaim-protection-controller pod-garbage-collector-controller replicaset-controller replicationcontroller-controller resourceclaim-controller resourcequota-controller root-ca-certificate-publisher-controller service-cidr-controller service-lb-controller serviceaccount-controller serviceaccount-token-controller statefulset-controller storage-version-migrator-controller storageversion-garbage-collector-controller taint-eviction-controller token-cleaner-controller ttl-after-finished-controller ttl-controller validatingadmissionpolicy-status-controller
  tls-cipher-suites: TLS_AES_128_GCM_SHA256 TLS_AES_256_GCM_SHA384 TLS_CHACHA20_POLY1305_SHA256 TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256 TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384 TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305 TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256 TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256 TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384 TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305 TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256 TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA256 TLS_ECDHE_ECDSA_WITH_RC4_128_SHA TLS_ECDHE_RSA_WITH_3DES_EDE_CBC_SHA TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA256 TLS_ECDHE_RSA_WITH_RC4_128_SHA TLS_RSA_WITH_3DES_EDE_CBC_SHA TLS_RSA_WITH_AES_128_CBC_SHA TLS_RSA_WITH_AES_128_CBC_SHA256 TLS_RSA_WITH_AES_128_GCM_SHA256 TLS_RSA_WITH_AES_256_CBC_SHA TLS_RSA_WITH_AES_256_GCM_SHA384 TLS_RSA_WITH_RC4_128_SHA
  tls-min-version: VersionTLS10 VersionTLS11 VersionTLS12 VersionTLS13
