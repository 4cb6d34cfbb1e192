# Made by `jobsmith flags import` from kube-proxy 1.33.4 (Apache-2.0).
format: 1
component: kube-proxy
version: '1.33'
flags:
  bind-address: ip = 0.0.0.0
  bind-address-hard-fail: bool
  boot-id-file: string
  cleanup: bool
  cluster-cidr: string
  config: string
  config-sync-period: duration = 15m0s
  conntrack-max-per-core: int32 = 32768
  conntrack-min: int32 = 131072
  conntrack-tcp-be-liberal: bool
  conntrack-tcp-timeout-close-wait: duration = 1h0m0s
  conntrack-tcp-timeout-established: duration = 24h0m0s
  conntrack-udp-timeout: duration
  conntrack-udp-timeout-stream: duration
  detect-local-mode: string
  feature-gates: gates
  healthz-bind-address: ip-port = 0.0.0.0:10256
  healthz-port: int deprecated = 10256
  help: switch
  hostname-override: string
  init-only: bool
  iptables-localhost-nodeports: bool = true
  iptables-masquerade-bit: int32 = 14
  iptables-min-sync-period: duration = 1s
  iptables-sync-period: duration = 30s
  ipvs-exclude-cidrs: list
  ipvs-min-sync-period: duration = 1s
  ipvs-scheduler: string
  ipvs-strict-arp: bool
  ipvs-sync-period: duration = 30s
  ipvs-tcp-timeout: duration
  ipvs-tcpfin-timeout: duration
  ipvs-udp-timeout: duration
  kube-api-burst: int32 = 10
  kube-api-content-type: string = application/vnd.kubernetes.protobuf
  kube-api-qps: float = 5
  kubeconfig: string
  log-flush-frequency: duration = 5s
  log-json-info-buffer-size: quantity
  log-json-split-stream: bool
  log-text-info-buffer-size: quantity
  log-text-split-stream: bool
  logging-format: string = text
  machine-id-file: string
  masquerade-all: bool
  master: string
  metrics-bind-address: ip-port = 127.0.0.1:10249
  metrics-port: int deprecated = 10249
  nodeport-addresses: list
  oom-score-adj: int32 = -999
  pod-bridge-interface: string
  pod-interface-name-prefix: string
  profiling: bool
  proxy-mode: string
  show-hidden-metrics-for-version: string
  v: level
  version: switch
  vmodule: string
  write-config-to: string
types:
  ClientConnectionConfiguration:
    acceptContentTypes: always string
    burst: always int32
    contentType: always string
    kubeconfig: always string
    qps: always float
  DetectLocalConfiguration:
    bridgeInterface: always string
    interfaceNamePrefix: always string
  FormatOptions:
    json: JSONOptions
    text: TextOptions
  JSONOptions:
    infoBufferSize: quantity
    splitStream: bool
  KubeProxyConfiguration:
    apiVersion: string
    bindAddress: always string
    bindAddressHardFail: always bool
    clientConnection: always ClientConnectionConfiguration
    clusterCIDR: always string
    configSyncPeriod: always duration
    conntrack: always KubeProxyConntrackConfiguration
    detectLocal: always DetectLocalConfiguration
    detectLocalMode: always string
    enableProfiling: always bool
    featureGates: map bool
    healthzBindAddress: always string
    hostnameOverride: always string
    iptables: always KubeProxyIPTablesConfiguration
    ipvs: always KubeProxyIPVSConfiguration
    kind: string
    logging: LoggingConfiguration
    metricsBindAddress: always string
    mode: always string
    nftables: always KubeProxyNFTablesConfiguration
    nodePortAddresses: always list string
    oomScoreAdj: optional always int32
    portRange: always string
    showHiddenMetricsForVersion: always string
    windowsRunAsService: bool
    winkernel: always KubeProxyWinkernelConfiguration
  KubeProxyConntrackConfiguration:
    maxPerCore: optional always int32
    min: optional always int32
    tcpBeLiberal: always bool
    tcpCloseWaitTimeout: optional always duration
    tcpEstablishedTimeout: optional always duration
    udpStreamTimeout: always duration
    udpTimeout: always duration
  KubeProxyIPTablesConfiguration:
    localhostNodePorts: optional always bool
    masqueradeAll: always bool
    masqueradeBit: optional always int32
    minSyncPeriod: always duration
    syncPeriod: always duration
  KubeProxyIPVSConfiguration:
    excludeCIDRs: always list string
    minSyncPeriod: always duration
    scheduler: always string
    strictARP: always bool
    syncPeriod: always duration
    tcpFinTimeout: always duration
    tcpTimeout: always duration
    udpTimeout: always duration
  KubeProxyNFTablesConfiguration:
    masqueradeAll: always bool
    masqueradeBit: optional always int32
    minSyncPeriod: always duration
    syncPeriod: always duration
  KubeProxyWinkernelConfiguration:
    enableDSR: always bool
    forwardHealthCheckVip: always bool
    networkName: always string
    rootHnsEndpointName: always string
    sourceVip: always string
  LoggingConfiguration:
    flushFrequency: always duration-or-int
    format: string
    options: FormatOptions
    verbosity: always uint
    vmodule: list VModuleItem
  TextOptions:
    infoBufferSize: quantity
    splitStream: bool
  VModuleItem:
    filePattern: always string
    verbosity: always uint
