# Made by `jobsmith flags import` from kubelet 1.31.4 (Apache-2.0).
format: 1
component: kubelet
version: '1.31'
flags:
  address: ip deprecated = 0.0.0.0
  allowed-unsafe-sysctls: list deprecated
  anonymous-auth: bool deprecated = true
  application-metrics-count-limit: int deprecated = 100
  authentication-token-webhook: bool deprecated
  authentication-token-webhook-cache-ttl: duration deprecated = 2m0s
  authorization-mode: string deprecated = AlwaysAllow
  authorization-webhook-cache-authorized-ttl: duration deprecated = 5m0s
  authorization-webhook-cache-unauthorized-ttl: duration deprecated = 30s
  boot-id-file: string deprecated
  bootstrap-kubeconfig: string
  cert-dir: string
  cgroup-driver: string deprecated = cgroupfs
  cgroup-root: string deprecated
  cgroups-per-qos: bool deprecated = true
  client-ca-file: string deprecated
  cloud-config: string deprecated
  cloud-provider: string
  cluster-dns: list deprecated
  cluster-domain: string deprecated
  config: string
  config-dir: string
  container-hints: string deprecated
  container-log-max-files: int32 deprecated = 5
  container-log-max-size: string deprecated = 10Mi
  container-runtime-endpoint: string deprecated = unix:///run/containerd/containerd.sock
  containerd: string deprecated
  containerd-namespace: string deprecated = k8s.io
  contention-profiling: bool deprecated
  cpu-cfs-quota: bool deprecated = true
  cpu-cfs-quota-period: duration deprecated = 100ms
  cpu-manager-policy: string deprecated = none
  cpu-manager-policy-options: pair deprecated
  cpu-manager-reconcile-period: duration deprecated = 10s
  enable-controller-attach-detach: bool deprecated = true
  enable-debugging-handlers: bool deprecated = true
  enable-load-reader: bool deprecated
  enable-server: bool deprecated = true
  enforce-node-allocatable: list deprecated = pods
  event-burst: int32 deprecated = 100
  event-qps: int32 deprecated = 50
  event-storage-age-limit: string deprecated = default=0
  event-storage-event-limit: string deprecated = default=0
  eviction-hard: thresholds deprecated
  eviction-max-pod-grace-period: int32 deprecated
  eviction-minimum-reclaim: map deprecated
  eviction-pressure-transition-period: duration deprecated = 5m0s
  eviction-soft: thresholds deprecated
  eviction-soft-grace-period: map deprecated
  exit-on-lock-contention: bool
  experimental-allocatable-ignore-eviction: bool deprecated
  experimental-mounter-path: string deprecated
  fail-cgroupv1: bool
  fail-swap-on: bool deprecated = true
  feature-gates: gates deprecated
  file-check-frequency: duration deprecated = 20s
  global-housekeeping-interval: duration deprecated = 1m0s
  hairpin-mode: string deprecated = promiscuous-bridge
  healthz-bind-address: ip deprecated = 127.0.0.1
  healthz-port: int32 deprecated = 10248
  help: switch
  hostname-override: string
  housekeeping-interval: duration = 10s
  http-check-frequency: duration deprecated = 20s
  image-credential-provider-bin-dir: string
  image-credential-provider-config: string
  image-gc-high-threshold: int32 deprecated = 85
  image-gc-low-threshold: int32 deprecated = 80
  image-service-endpoint: string deprecated
  kernel-memcg-notification: bool deprecated
  kube-api-burst: int32 deprecated = 100
  kube-api-content-type: string deprecated = application/vnd.kubernetes.protobuf
  kube-api-qps: int32 deprecated = 50
  kube-reserved: map deprecated
  kube-reserved-cgroup: string deprecated
  kubeconfig: string
  kubelet-cgroups: string deprecated
  local-storage-capacity-isolation: bool deprecated = true
  lock-file: string
  log-cadvisor-usage: bool deprecated
  log-flush-frequency: duration = 5s
  log-json-info-buffer-size: quantity deprecated
  log-json-split-stream: bool deprecated
  log-text-info-buffer-size: quantity deprecated
  log-text-split-stream: bool deprecated
  logging-format: string deprecated = text
  machine-id-file: string deprecated
  make-iptables-util-chains: bool deprecated = true
  manifest-url: string deprecated
  manifest-url-header: string deprecated
  max-open-files: int deprecated = 1000000
  max-pods: int32 deprecated = 110
  maximum-dead-containers: int32 deprecated = -1
  maximum-dead-containers-per-container: int32 deprecated = 1
  memory-manager-policy: string deprecated = None
  minimum-container-ttl-duration: duration deprecated
  minimum-image-ttl-duration: duration deprecated = 2m0s
  node-ip: string
  node-labels: loose-map
  node-status-max-images: int32 deprecated = 50
  node-status-update-frequency: duration deprecated = 10s
  oom-score-adj: int32 deprecated = -999
  pod-cidr: string deprecated
  pod-infra-container-image: string deprecated = registry.k8s.io/pause:3.10
  pod-manifest-path: string deprecated
  pod-max-pids: int deprecated = -1
  pods-per-core: int32 deprecated
  port: int32 deprecated = 10250
  protect-kernel-defaults: bool deprecated
  provider-id: string
  qos-reserved: map deprecated
  read-only-port: int32 deprecated = 10255
  register-node: bool deprecated = true
  register-schedulable: bool deprecated = true
  register-with-taints: taints deprecated
  registry-burst: int32 deprecated = 10
  registry-qps: int32 deprecated = 5
  reserved-cpus: string deprecated
  reserved-memory: repeated deprecated
  resolv-conf: string deprecated
  root-dir: string
  rotate-certificates: bool deprecated
  rotate-server-certificates: bool deprecated
  runonce: bool deprecated
  runtime-cgroups: string
  runtime-request-timeout: duration deprecated = 2m0s
  seccomp-default: bool
  serialize-image-pulls: bool deprecated = true
  storage-driver-buffer-duration: duration deprecated = 1m0s
  storage-driver-db: string deprecated = cadvisor
  storage-driver-host: string deprecated = localhost:8086
  storage-driver-password: string deprecated = root
  storage-driver-secure: bool deprecated
  storage-driver-table: string deprecated = stats
  storage-driver-user: string deprecated = root
  streaming-connection-idle-timeout: duration deprecated = 4h0m0s
  sync-frequency: duration deprecated = 1m0s
  system-cgroups: string deprecated
  system-reserved: map deprecated
  system-reserved-cgroup: string deprecated
  tls-cert-file: string deprecated
  tls-cipher-suites: list deprecated
  tls-min-version: string deprecated
  tls-private-key-file: string deprecated
  topology-manager-policy: string deprecated = none
  topology-manager-policy-options: map deprecated
  topology-manager-scope: string deprecated = container
  v: level
  version: switch
  vmodule: string
  volume-plugin-dir: string deprecated
  volume-stats-agg-period: duration deprecated = 1m0s
values:
  tls-cipher-suites: TLS_AES_128_GCM_SHA256 TLS_AES_256_GCM_SHA384 TLS_CHACHA20_POLY1305_SHA256 TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256 TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384 TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305 TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256 TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256 TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384 TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305 TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256 TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA256 TLS_ECDHE_ECDSA_WITH_RC4_128_SHA TLS_ECDHE_RSA_WITH_3DES_EDE_CBC_SHA TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA256 TLS_ECDHE_RSA_WITH_RC4_128_SHA TLS_RSA_WITH_3DES_EDE_CBC_SHA TLS_RSA_WITH_AES_128_CBC_SHA TLS_RSA_WITH_AES_128_CBC_SHA256 TLS_RSA_WITH_AES_128_GCM_SHA256 TLS_RSA_WITH_AES_256_CBC_SHA TLS_RSA_WITH_AES_256_GCM_SHA384 TLS_RSA_WITH_RC4_128_SHA
  tls-min-version: VersionTLS10 VersionTLS11 VersionTLS12 VersionTLS13
types:
  FormatOptions:
    json: JSONOptions
    text: TextOptions
  JSONOptions:
    infoBufferSize: quantity
    splitStream: bool
  KubeletAnonymousAuthentication:
    enabled: optional bool
  KubeletAuthentication:
    anonymous: always KubeletAnonymousAuthentication
    webhook: always KubeletWebhookAuthentication
    x509: always KubeletX509Authentication
  KubeletAuthorization:
    mode: string
    webhook: always KubeletWebhookAuthorization
  KubeletConfiguration:
    address: string
    allowedUnsafeSysctls: list string
    apiVersion: string
    authentication: always KubeletAuthentication
    authorization: always KubeletAuthorization
    cgroupDriver: string
    cgroupRoot: string
    cgroupsPerQOS: optional bool
    clusterDNS: list string
    clusterDomain: string
    configMapAndSecretChangeDetectionStrategy: string
    containerLogMaxFiles: optional int32
    containerLogMaxSize: string
    containerLogMaxWorkers: optional int32
    containerLogMonitorInterval: optional duration
    containerRuntimeEndpoint: always string
    contentType: string
    cpuCFSQuota: optional bool
    cpuCFSQuotaPeriod: optional duration
    cpuManagerPolicy: string
    cpuManagerPolicyOptions: map string
    cpuManagerReconcilePeriod: duration
    enableContentionProfiling: bool
    enableControllerAttachDetach: optional bool
    enableDebugFlagsHandler: optional bool
    enableDebuggingHandlers: optional bool
    enableProfilingHandler: optional bool
    enableServer: optional bool
    enableSystemLogHandler: optional bool
    enableSystemLogQuery: optional bool
    enforceNodeAllocatable: list string
    eventBurst: int32
    eventRecordQPS: optional int32
    evictionHard: map string
    evictionMaxPodGracePeriod: int32
    evictionMinimumReclaim: map string
    evictionPressureTransitionPeriod: duration
    evictionSoft: map string
    evictionSoftGracePeriod: map string
    failCgroupV1: optional bool
    failSwapOn: optional bool
    featureGates: map bool
    fileCheckFrequency: duration
    hairpinMode: string
    healthzBindAddress: string
    healthzPort: optional int32
    httpCheckFrequency: duration
    imageGCHighThresholdPercent: optional int32
    imageGCLowThresholdPercent: optional int32
    imageMaximumGCAge: duration
    imageMinimumGCAge: duration
    imageServiceEndpoint: string
    iptablesDropBit: optional int32
    iptablesMasqueradeBit: optional int32
    kernelMemcgNotification: bool
    kind: string
    kubeAPIBurst: int32
    kubeAPIQPS: optional int32
    kubeReserved: map string
    kubeReservedCgroup: string
    kubeletCgroups: string
    localStorageCapacityIsolation: optional bool
    logging: LoggingConfiguration
    makeIPTablesUtilChains: optional bool
    maxOpenFiles: int
    maxParallelImagePulls: optional int32
    maxPods: int32
    memoryManagerPolicy: string
    memorySwap: MemorySwapConfiguration
    memoryThrottlingFactor: optional float
    nodeLeaseDurationSeconds: int32
    nodeStatusMaxImages: optional int32
    nodeStatusReportFrequency: duration
    nodeStatusUpdateFrequency: duration
    oomScoreAdj: optional int32
    podCIDR: string
    podLogsDir: string
    podPidsLimit: optional int
    podsPerCore: int32
    port: int32
    protectKernelDefaults: bool
    providerID: string
    qosReserved: map string
    readOnlyPort: int32
    registerNode: optional bool
    registerWithTaints: list Taint
    registryBurst: int32
    registryPullQPS: optional int32
    reservedMemory: list MemoryReservation
    reservedSystemCPUs: string
    resolvConf: optional string
    rotateCertificates: bool
    runOnce: bool
    runtimeRequestTimeout: duration
    seccompDefault: optional bool
    serializeImagePulls: optional bool
    serverTLSBootstrap: bool
    showHiddenMetricsForVersion: string
    shutdownGracePeriod: duration
    shutdownGracePeriodByPodPriority: list ShutdownGracePeriodByPodPriority
    shutdownGracePeriodCriticalPods: duration
    staticPodPath: string
    staticPodURL: string
    staticPodURLHeader: map list string
    streamingConnectionIdleTimeout: duration
    syncFrequency: duration
    systemCgroups: string
    systemReserved: map string
    systemReservedCgroup: string
    tlsCertFile: string
    tlsCipherSuites: list string
    tlsMinVersion: string
    tlsPrivateKeyFile: string
    topologyManagerPolicy: string
    topologyManagerPolicyOptions: map string
    topologyManagerScope: string
    tracing: optional TracingConfiguration
    volumePluginDir: string
    volumeStatsAggPeriod: duration
  KubeletWebhookAuthentication:
    cacheTTL: duration
    enabled: optional bool
  KubeletWebhookAuthorization:
    cacheAuthorizedTTL: duration
    cacheUnauthorizedTTL: duration
  KubeletX509Authentication:
    clientCAFile: string
  LoggingConfiguration:
    flushFrequency: always duration-or-int
    format: string
    options: FormatOptions
    verbosity: always uint
    vmodule: list VModuleItem
  MemoryReservation:
    limits: always map quantity
    numaNode: always int32
  MemorySwapConfiguration:
    swapBehavior: string
  ShutdownGracePeriodByPodPriority:
    priority: always int32
    shutdownGracePeriodSeconds: always int
  Taint:
    effect: always string
    key: always string
    timeAdded: optional any
    value: string
  TextOptions:
    infoBufferSize: quantity
    splitStream: bool
  TracingConfiguration:
    endpoint: optional string
    samplingRatePerMillion: optional int32
  VModuleItem:
    filePattern: always string
    verbosity: always uint
