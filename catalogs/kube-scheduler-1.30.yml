# Made by `jobsmith flags import` from kube-scheduler 1.30.3 (Apache-2.0).
format: 1
component: kube-scheduler
version: '1.30'
flags:
  allow-metric-labels: pair
  allow-metric-labels-manifest: string
  authentication-kubeconfig: string
  authentication-skip-lookup: bool
  authentication-token-webhook-cache-ttl: duration = 10s
  authentication-tolerate-lookup-failure: bool = true
  authorization-always-allow-paths: list
  authorization-kubeconfig: string
  authorization-webhook-cache-authorized-ttl: duration = 10s
  authorization-webhook-cache-unauthorized-ttl: duration = 10s
  bind-address: ip = 0.0.0.0
  cert-dir: string
  client-ca-file: string
  config: string
  contention-profiling: bool deprecated = true
  disabled-metrics: list
  feature-gates: gates
  help: switch
  http2-max-streams-per-connection: int
  kube-api-burst: int32 deprecated = 100
  kube-api-content-type: string deprecated = application/vnd.kubernetes.protobuf
  kube-api-qps: float deprecated = 50
  kubeconfig: string deprecated
  leader-elect: bool = true
  leader-elect-lease-duration: duration = 15s
  leader-elect-renew-deadline: duration = 10s
  leader-elect-resource-lock: string = leases
  leader-elect-resource-name: string = kube-scheduler
  leader-elect-resource-namespace: string = kube-system
  leader-elect-retry-period: duration = 2s
  log-flush-frequency: duration = 5s
  log-json-info-buffer-size: quantity
  log-json-split-stream: bool
  log-text-info-buffer-size: quantity
  log-text-split-stream: bool
  logging-format: string = text
  master: string
  permit-address-sharing: bool
  permit-port-sharing: bool
  pod-max-in-unschedulable-pods-duration: duration deprecated = 5m0s
  profiling: bool deprecated = true
  requestheader-allowed-names: list
  requestheader-client-ca-file: string
  requestheader-extra-headers-prefix: list = x-remote-extra-
  requestheader-group-headers: list = x-remote-group
  requestheader-username-headers: list = x-remote-user
  secure-port: int = 10259
  show-hidden-metrics-for-version: string
  tls-cert-file: string
  tls-cipher-suites: list
  tls-min-version: string
  tls-private-key-file: string
  tls-sni-cert-key: repeated
  v: level
  version: switch
  vmodule: string
  write-config-to: string
values:
  tls-cipher-suites: TLS_AES_128_GCM_SHA256 TLS_AES_256_GCM_SHA384 TLS_CHACHA20_POLY1305_SHA256 TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256 TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384 TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305 TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256 TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256 TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384 TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305 TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256 TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA256 TLS_ECDHE_ECDSA_WITH_RC4_128_SHA TLS_ECDHE_RSA_WITH_3DES_EDE_CBC_SHA TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA256 TLS_ECDHE_RSA_WITH_RC4_128_SHA TLS_RSA_WITH_3DES_EDE_CBC_SHA TLS_RSA_WITH_AES_128_CBC_SHA TLS_RSA_WITH_AES_128_CBC_SHA256 TLS_RSA_WITH_AES_128_GCM_SHA256 TLS_RSA_WITH_AES_256_CBC_SHA TLS_RSA_WITH_AES_256_GCM_SHA384 TLS_RSA_WITH_RC4_128_SHA
  tls-min-version: VersionTLS10 VersionTLS11 VersionTLS12 VersionTLS13
types:
  ClientConnectionConfiguration:
    acceptContentTypes: always string
    burst: always int32
    contentType: always string
    kubeconfig: always string
    qps: always float
  DefaultPreemptionArgs:
    apiVersion: string
    kind: string
    minCandidateNodesAbsolute: optional int32
    minCandidateNodesPercentage: optional int32
  Extender:
    bindVerb: string
    enableHTTPS: bool
    filterVerb: string
    httpTimeout: duration
    ignorable: bool
    managedResources: list ExtenderManagedResource
    nodeCacheCapable: bool
    preemptVerb: string
    prioritizeVerb: string
    tlsConfig: optional ExtenderTLSConfig
    urlPrefix: always string
    weight: int
  ExtenderManagedResource:
    ignoredByScheduler: bool
    name: always string
  ExtenderTLSConfig:
    caData: string
    caFile: string
    certData: string
    certFile: string
    insecure: bool
    keyData: string
    keyFile: string
    serverName: string
  InterPodAffinityArgs:
    apiVersion: string
    hardPodAffinityWeight: optional int32
    ignorePreferredTermsOfExistingPods: always bool
    kind: string
  KubeSchedulerConfiguration:
    apiVersion: string
    clientConnection: always ClientConnectionConfiguration
    delayCacheUntilActive: bool
    enableContentionProfiling: optional bool
    enableProfiling: optional bool
    extenders: list Extender
    kind: string
    leaderElection: always LeaderElectionConfiguration
    parallelism: optional int32
    percentageOfNodesToScore: optional int32
    podInitialBackoffSeconds: optional int
    podMaxBackoffSeconds: optional int
    profiles: list KubeSchedulerProfile
  KubeSchedulerProfile:
    percentageOfNodesToScore: optional int32
    pluginConfig: list PluginConfig
    plugins: optional Plugins
    schedulerName: optional string
  LabelSelector:
    matchExpressions: list LabelSelectorRequirement
    matchLabels: map string
  LabelSelectorRequirement:
    key: always string
    operator: always string
    values: list string
  LeaderElectionConfiguration:
    leaderElect: optional always bool
    leaseDuration: always duration
    renewDeadline: always duration
    resourceLock: always string
    resourceName: always string
    resourceNamespace: always string
    retryPeriod: always duration
  NodeAffinity:
    preferredDuringSchedulingIgnoredDuringExecution: list PreferredSchedulingTerm
    requiredDuringSchedulingIgnoredDuringExecution: optional NodeSelector
  NodeAffinityArgs:
    addedAffinity: optional NodeAffinity
    apiVersion: string
    kind: string
  NodeResourcesBalancedAllocationArgs:
    apiVersion: string
    kind: string
    resources: list ResourceSpec
  NodeResourcesFitArgs:
    apiVersion: string
    ignoredResourceGroups: list string
    ignoredResources: list string
    kind: string
    scoringStrategy: optional ScoringStrategy
  NodeSelector:
    nodeSelectorTerms: always list NodeSelectorTerm
  NodeSelectorRequirement:
    key: always string
    operator: always string
    values: list string
  NodeSelectorTerm:
    matchExpressions: list NodeSelectorRequirement
    matchFields: list NodeSelectorRequirement
  Plugin:
    name: always string
    weight: optional int32
  PluginConfig:
    args: args
    name: always string
  PluginSet:
    disabled: list Plugin
    enabled: list Plugin
  Plugins:
    bind: PluginSet
    filter: PluginSet
    multiPoint: PluginSet
    permit: PluginSet
    postBind: PluginSet
    postFilter: PluginSet
    preBind: PluginSet
    preEnqueue: PluginSet
    preFilter: PluginSet
    preScore: PluginSet
    queueSort: PluginSet
    reserve: PluginSet
    score: PluginSet
  PodTopologySpreadArgs:
    apiVersion: string
    defaultConstraints: list TopologySpreadConstraint
    defaultingType: string
    kind: string
  PreferredSchedulingTerm:
    preference: always NodeSelectorTerm
    weight: always int32
  RequestedToCapacityRatioParam:
    shape: list UtilizationShapePoint
  ResourceSpec:
    name: always string
    weight: int
  ScoringStrategy:
    requestedToCapacityRatio: optional RequestedToCapacityRatioParam
    resources: list ResourceSpec
    type: string
  TopologySpreadConstraint:
    labelSelector: optional LabelSelector
    matchLabelKeys: list string
    maxSkew: always int32
    minDomains: optional int32
    nodeAffinityPolicy: optional string
    nodeTaintsPolicy: optional string
    topologyKey: always string
    whenUnsatisfiable: always string
  UtilizationShapePoint:
    score: always int32
    utilization: always int32
  VolumeBindingArgs:
    apiVersion: string
    bindTimeoutSeconds: optional int
    kind: string
    shape: list UtilizationShapePoint
