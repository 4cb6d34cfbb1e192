# Made by `jobsmith flags import` from kube-apiserver 1.32.3 (Apache-2.0).
format: 1
component: kube-apiserver
version: '1.32'
flags:
  admission-control: list deprecated
  admission-control-config-file: string
  advertise-address: ip
  aggregator-reject-forwarding-redirect: bool = true
  allow-metric-labels: pair
  allow-metric-labels-manifest: string
  allow-privileged: bool
  anonymous-auth: bool = true
  api-audiences: list
  apiserver-count: int deprecated = 1
  audit-log-batch-buffer-size: int = 10000
  audit-log-batch-max-size: int = 1
  audit-log-batch-max-wait: duration
  audit-log-batch-throttle-burst: int
  audit-log-batch-throttle-enable: bool
  audit-log-batch-throttle-qps: float
  audit-log-compress: bool
  audit-log-format: string = json
  audit-log-maxage: int
  audit-log-maxbackup: int
  audit-log-maxsize: int
  audit-log-mode: string = blocking
  audit-log-path: string
  audit-log-truncate-enabled: bool
  audit-log-truncate-max-batch-size: int = 10485760
  audit-log-truncate-max-event-size: int = 102400
  audit-log-version: string = audit.k8s.io/v1
  audit-policy-file: string
  audit-webhook-batch-buffer-size: int = 10000
  audit-webhook-batch-initial-backoff: duration deprecated = 10s
  audit-webhook-batch-max-size: int = 400
  audit-webhook-batch-max-wait: duration = 30s
  audit-webhook-batch-throttle-burst: int = 15
  audit-webhook-batch-throttle-enable: bool = true
  audit-webhook-batch-throttle-qps: float = 10
  audit-webhook-config-file: string
  audit-webhook-initial-backoff: duration = 10s
  audit-webhook-mode: string = batch
  audit-webhook-truncate-enabled: bool
  audit-webhook-truncate-max-batch-size: int = 10485760
  audit-webhook-truncate-max-event-size: int = 102400
  audit-webhook-version: string = audit.k8s.io/v1
  authentication-config: string
  authentication-token-webhook-cache-ttl: duration = 2m0s
  authentication-token-webhook-config-file: string
  authentication-token-webhook-version: string = v1beta1
  authorization-config: string
  authorization-mode: list
  authorization-policy-file: string
  authorization-webhook-cache-authorized-ttl: duration = 5m0s
  authorization-webhook-cache-unauthorized-ttl: duration = 30s
  authorization-webhook-config-file: string
  authorization-webhook-version: string = v1beta1
  bind-address: ip = 0.0.0.0
  cert-dir: string
  client-ca-file: string
  cloud-config: string deprecated
  cloud-provider: string deprecated
  contention-profiling: bool
  cors-allowed-origins: list
  debug-socket-path: string
  default-not-ready-toleration-seconds: int = 300
  default-unreachable-toleration-seconds: int = 300
  default-watch-cache-size: int deprecated = 100
  delete-collection-workers: int = 1
  disable-admission-plugins: list
  disable-http2-serving: bool
  disabled-metrics: list
  egress-selector-config-file: string
  emulated-version: list
  enable-admission-plugins: list
  enable-aggregator-routing: bool
  enable-bootstrap-token-auth: bool
  enable-garbage-collector: bool = true
  enable-logs-handler: bool deprecated
  enable-priority-and-fairness: bool = true
  encryption-provider-config: string
  encryption-provider-config-automatic-reload: bool
  endpoint-reconciler-type: string = lease
  etcd-cafile: string
  etcd-certfile: string
  etcd-compaction-interval: duration = 5m0s
  etcd-count-metric-poll-period: duration = 1m0s
  etcd-db-metric-poll-interval: duration = 30s
  etcd-healthcheck-timeout: duration = 2s
  etcd-keyfile: string
  etcd-prefix: string
  etcd-readycheck-timeout: duration = 2s
  etcd-servers: list
  etcd-servers-overrides: list
  event-ttl: duration = 1h0m0s
  external-hostname: string
  feature-gates: component-gates
  goaway-chance: float
  help: switch
  http2-max-streams-per-connection: int
  kubelet-certificate-authority: string
  kubelet-client-certificate: string
  kubelet-client-key: string
  kubelet-port: uint deprecated = 10250
  kubelet-preferred-address-types: list = Hostname,InternalDNS,InternalIP,ExternalDNS,ExternalIP
  kubelet-read-only-port: uint deprecated = 10255
  kubelet-timeout: duration = 5s
  kubernetes-service-node-port: int
  lease-reuse-duration-seconds: int = 60
  livez-grace-period: duration
  log-flush-frequency: duration = 5s
  log-json-info-buffer-size: quantity
  log-json-split-stream: bool
  log-text-info-buffer-size: quantity
  log-text-split-stream: bool
  logging-format: string = text
  max-connection-bytes-per-sec: int
  max-mutating-requests-inflight: int = 200
  max-requests-inflight: int = 400
  min-request-timeout: int = 1800
  oidc-ca-file: string
  oidc-client-id: string
  oidc-groups-claim: string
  oidc-groups-prefix: string
  oidc-issuer-url: string
  oidc-required-claim: pair
  oidc-signing-algs: list = RS256
  oidc-username-claim: string = sub
  oidc-username-prefix: string
  peer-advertise-ip: string
  peer-advertise-port: string
  peer-ca-file: string
  permit-address-sharing: bool
  permit-port-sharing: bool
  profiling: bool = true
  proxy-client-cert-file: string
  proxy-client-key-file: string
  request-timeout: duration = 1m0s
  requestheader-allowed-names: list
  requestheader-client-ca-file: string
  requestheader-extra-headers-prefix: list
  requestheader-group-headers: list
  requestheader-uid-headers: list
  requestheader-username-headers: list
  runtime-config: loose-map
  secure-port: int = 6443
  service-account-extend-token-expiration: bool = true
  service-account-issuer: repeated
  service-account-jwks-uri: string
  service-account-key-file: repeated
  service-account-lookup: bool = true
  service-account-max-token-expiration: duration
  service-account-signing-endpoint: string
  service-account-signing-key-file: string
  service-cluster-ip-range: string
  service-node-port-range: port-range = 30000-32767
  show-hidden-metrics-for-version: string
  shutdown-delay-duration: duration
  shutdown-send-retry-after: bool
  shutdown-watch-termination-grace-period: duration
  storage-backend: string
  storage-initialization-timeout: duration = 1m0s
  storage-media-type: string = application/vnd.kubernetes.protobuf
  strict-transport-security-directives: list
  tls-cert-file: string
  tls-cipher-suites: list
  tls-min-version: string
  tls-private-key-file: string
  tls-sni-cert-key: repeated
  token-auth-file: string
  tracing-config-file: string
  v: level
  version: switch
  vmodule: string
  watch-cache: bool = true
  watch-cache-sizes: list
values:
  admission-control: AlwaysAdmit AlwaysDeny AlwaysPullImages CertificateApproval CertificateSigning CertificateSubjectRestriction ClusterTrustBundleAttest DefaultIngressClass DefaultStorageClass DefaultTolerationSeconds DenyServiceExternalIPs EventRateLimit ExtendedResourceToleration ImagePolicyWebhook LimitPodHardAntiAffinityTopology LimitRanger MutatingAdmissionPolicy MutatingAdmissionWebhook NamespaceAutoProvision NamespaceExists NamespaceLifecycle NodeRestriction OwnerReferencesPermissionEnforcement PersistentVolumeClaimResize PodNodeSelector PodSecurity PodTolerationRestriction Priority ResourceQuota RuntimeClass ServiceAccount StorageObjectInUseProtection TaintNodesByCondition ValidatingAdmissionPolicy ValidatingAdmissionWebhook
  tls-cipher-suites: TLS_AES_128_GCM_SHA256 TLS_AES_256_GCM_SHA384 TLS_CHACHA20_POLY1305_SHA256 TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256 TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384 TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305 TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256 TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256 TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384 TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305 TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256 TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA256 TLS_ECDHE_ECDSA_WITH_RC4_128_SHA TLS_ECDHE_RSA_WITH_3DES_EDE_CBC_SHA TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA256 TLS_ECDHE_RSA_WITH_RC4_128_SHA TLS_RSA_WITH_3DES_EDE_CBC_SHA TLS_RSA_WITH_AES_128_CBC_SHA TLS_RSA_WITH_AES_128_CBC_SHA256 TLS_RSA_WITH_AES_128_GCM_SHA256 TLS_RSA_WITH_AES_256_CBC_SHA TLS_RSA_WITH_AES_256_GCM_SHA384 TLS_RSA_WITH_RC4_128_SHA
  tls-min-version: VersionTLS10 VersionTLS11 VersionTLS12 VersionTLS13
gates:
  APIListChunking: ga locked true
  APIResponseCompression: beta true
  APIServerIdentity: beta true
  APIServerTracing: beta true
  APIServingWithRoutine: alpha false
  AdmissionWebhookMatchConditions: ga locked true
  AggregatedDiscoveryEndpoint: ga locked true
  AllAlpha: alpha false
  AllBeta: beta false
  AllowDNSOnlyNodeCSR: deprecated
  AllowInsecureKubeletCertificateSigningRequests: deprecated
  AllowOverwriteTerminationGracePeriodSeconds: deprecated
  AllowServiceLBStatusOnNonLB: deprecated locked false
  AllowUnsafeMalformedObjectDeletion: alpha false
  AnonymousAuthConfigurableEndpoints: beta true
  AnyVolumeDataSource: beta true
  AppArmor: ga locked true
  AppArmorFields: ga locked true
  AuthorizeNodeWithSelectors: beta true
  AuthorizeWithSelectors: beta true
  BtreeWatchCache: beta true
  CBORServingAndStorage: alpha false
  CPUManager: ga locked true
  CPUManagerPolicyAlphaOptions: alpha false
  CPUManagerPolicyBetaOptions: beta true
  CPUManagerPolicyOptions: beta true
  CRDValidationRatcheting: beta true
  CSIMigrationPortworx: beta true
  CSIVolumeHealth: alpha false
  ClientsAllowCBOR: alpha false
  ClientsPreferCBOR: alpha false
  CloudControllerManagerWebhook: alpha false
  ClusterTrustBundle: alpha false
  ClusterTrustBundleProjection: alpha false
  ComponentFlagz: alpha false
  ComponentSLIs: ga locked true
  ComponentStatusz: alpha false
  ConcurrentWatchObjectDecode: beta false
  ConsistentListFromCache: beta true
  ContainerCheckpoint: beta true
  ContextualLogging: beta true
  CoordinatedLeaderElection: alpha false
  CronJobsScheduledAnnotation: ga locked true
  CrossNamespaceVolumeDataSource: alpha false
  CustomCPUCFSQuotaPeriod: alpha false
  CustomResourceFieldSelectors: ga locked true
  DRAAdminAccess: alpha false
  DRAResourceClaimDeviceStatus: alpha false
  DevicePluginCDIDevices: ga locked true
  DisableAllocatorDualWrite: alpha false
  DisableCloudProviders: ga locked true
  DisableKubeletCloudCredentialProviders: ga locked true
  DisableNodeKubeProxyVersion: deprecated
  DynamicResourceAllocation: beta false
  EfficientWatchResumption: ga locked true
  ElasticIndexedJob: ga locked true
  EventedPLEG: alpha false
  ExecProbeTimeout: ga
  ExternalServiceAccountTokenSigner: alpha false
  GracefulNodeShutdown: beta true
  GracefulNodeShutdownBasedOnPodPriority: beta true
  HPAScaleToZero: alpha false
  HonorPVReclaimPolicy: beta true
  ImageMaximumGCAge: beta true
  ImageVolume: alpha false
  InPlacePodVerticalScaling: alpha false
  InPlacePodVerticalScalingAllocatedStatus: alpha false
  InPlacePodVerticalScalingExclusiveCPUs: alpha false
  InTreePluginPortworxUnregister: alpha false
  InformerResourceVersion: alpha false
  JobBackoffLimitPerIndex: beta true
  JobManagedBy: beta true
  JobPodFailurePolicy: ga locked true
  JobPodReplacementPolicy: beta true
  JobSuccessPolicy: beta true
  KMSv1: deprecated
  KubeProxyDrainingTerminatingNodes: ga locked true
  KubeletCgroupDriverFromCRI: beta true
  KubeletCrashLoopBackOffMax: alpha false
  KubeletFineGrainedAuthz: alpha false
  KubeletInUserNamespace: alpha false
  KubeletPodResourcesDynamicResources: alpha false
  KubeletPodResourcesGet: alpha false
  KubeletRegistrationGetOnExistsOnly: deprecated
  KubeletSeparateDiskGC: beta true
  KubeletTracing: beta true
  LoadBalancerIPMode: ga locked true
  LocalStorageCapacityIsolationFSQuotaMonitoring: beta false
  LogarithmicScaleDown: ga locked true
  LoggingAlphaOptions: alpha false
  LoggingBetaOptions: beta true
  MatchLabelKeysInPodAffinity: beta true
  MatchLabelKeysInPodTopologySpread: beta true
  MaxUnavailableStatefulSet: alpha false
  MemoryManager: ga locked true
  MemoryQoS: alpha false
  MultiCIDRServiceAllocator: beta false
  MutatingAdmissionPolicy: alpha false
  NFTablesProxyMode: beta true
  NodeInclusionPolicyInPodTopologySpread: beta true
  NodeLogQuery: beta false
  NodeSwap: beta true
  OpenAPIEnums: beta true
  OrderedNamespaceDeletion: beta false
  PDBUnhealthyPodEvictionPolicy: ga locked true
  PersistentVolumeLastPhaseTransitionTime: ga locked true
  PodAndContainerStatsFromCRI: alpha false
  PodDeletionCost: beta true
  PodDisruptionConditions: ga locked true
  PodIndexLabel: ga locked true
  PodLevelResources: alpha false
  PodLifecycleSleepAction: beta true
  PodLifecycleSleepActionAllowZero: alpha false
  PodLogsQuerySplitStreams: alpha false
  PodReadyToStartContainersCondition: beta true
  PodSchedulingReadiness: ga locked true
  PortForwardWebsockets: beta true
  ProcMountType: beta false
  QOSReserved: alpha false
  RecoverVolumeExpansionFailure: beta true
  RecursiveReadOnlyMounts: beta true
  RelaxedDNSSearchValidation: alpha false
  RelaxedEnvironmentVariableValidation: beta true
  ReloadKubeletServerCertificateFile: beta true
  RemainingItemCount: ga locked true
  RemoteRequestHeaderUID: alpha false
  ResilientWatchCacheInitialization: beta true
  ResourceHealthStatus: alpha false
  RetryGenerateName: ga locked true
  RotateKubeletServerCertificate: beta true
  RuntimeClassInImageCriApi: alpha false
  SELinuxChangePolicy: alpha false
  SELinuxMount: alpha false
  SELinuxMountReadWriteOncePod: beta true
  SchedulerAsyncPreemption: alpha false
  SchedulerQueueingHints: beta true
  SeparateCacheWatchRPC: beta true
  SeparateTaintEvictionController: beta true
  ServiceAccountNodeAudienceRestriction: beta false
  ServiceAccountTokenJTI: ga locked true
  ServiceAccountTokenNodeBinding: beta true
  ServiceAccountTokenNodeBindingValidation: ga locked true
  ServiceAccountTokenPodNodeInfo: ga locked true
  ServiceTrafficDistribution: beta true
  SidecarContainers: beta true
  SizeMemoryBackedVolumes: ga locked true
  StatefulSetAutoDeletePVC: ga locked true
  StatefulSetStartOrdinal: ga locked true
  StorageNamespaceIndex: beta true
  StorageVersionAPI: alpha false
  StorageVersionHash: beta true
  StorageVersionMigrator: alpha false
  StrictCostEnforcementForVAP: ga locked true
  StrictCostEnforcementForWebhooks: ga locked true
  StructuredAuthenticationConfiguration: beta true
  StructuredAuthorizationConfiguration: ga locked true
  SupplementalGroupsPolicy: alpha false
  SystemdWatchdog: beta true
  TopologyAwareHints: beta true
  TopologyManagerPolicyAlphaOptions: alpha false
  TopologyManagerPolicyBetaOptions: beta true
  TopologyManagerPolicyOptions: ga
  TranslateStreamCloseWebsocketRequests: beta true
  UnauthenticatedHTTP2DOSMitigation: beta true
  UnknownVersionInteroperabilityProxy: alpha false
  UserNamespacesPodSecurityStandards: alpha false
  UserNamespacesSupport: beta false
  VolumeAttributesClass: beta false
  VolumeCapacityPriority: alpha false
  WatchBookmark: ga locked true
  WatchCacheInitializationPostStartHook: beta false
  WatchFromStorageWithoutResourceVersion: beta false
  WatchList: beta true
  WatchListClient: beta false
  WinDSR: alpha false
  WinOverlay: beta true
  WindowsCPUAndMemoryAffinity: alpha false
  WindowsGracefulNodeShutdown: alpha false
  WindowsHostNetwork: alpha true
types:
  AESConfiguration:
    keys: always list Key
  AdmissionConfiguration:
    apiVersion: string
    kind: string
    plugins: always list AdmissionPluginConfiguration
  AdmissionPluginConfiguration:
    configuration: optional always any
    name: always string
    path: always string
  AnonymousAuthCondition:
    path: always string
  AnonymousAuthConfig:
    conditions: list AnonymousAuthCondition
    enabled: always bool
  AuthenticationConfiguration:
    anonymous: optional AnonymousAuthConfig
    apiVersion: string
    jwt: always list JWTAuthenticator
    kind: string
  AuthorizationConfiguration:
    apiVersion: string
    authorizers: always list AuthorizerConfiguration
    kind: string
  AuthorizerConfiguration:
    name: always string
    type: always string
    webhook: optional WebhookConfiguration
  ClaimMappings:
    extra: list ExtraMapping
    groups: PrefixedClaimOrExpression
    uid: always ClaimOrExpression
    username: always PrefixedClaimOrExpression
  ClaimOrExpression:
    claim: string
    expression: string
  ClaimValidationRule:
    claim: string
    expression: string
    message: string
    requiredValue: string
  EncryptionConfiguration:
    apiVersion: string
    kind: string
    resources: always list ResourceConfiguration
  ExtraMapping:
    key: always string
    valueExpression: always string
  GroupResources:
    group: string
    resourceNames: list string
    resources: list string
  IdentityConfiguration: {}
  Issuer:
    audienceMatchPolicy: string
    audiences: always list string
    certificateAuthority: string
    discoveryURL: optional string
    url: always string
  JWTAuthenticator:
    claimMappings: always ClaimMappings
    claimValidationRules: list ClaimValidationRule
    issuer: always Issuer
    userValidationRules: list UserValidationRule
  KMSConfiguration:
    apiVersion: always string
    cachesize: optional int32
    endpoint: always string
    name: always string
    timeout: optional duration
  Key:
    name: always string
    secret: always string
  ManagedFieldsEntry:
    apiVersion: string
    fieldsType: string
    fieldsV1: optional any
    manager: string
    operation: string
    subresource: string
    time: optional any
  ObjectMeta:
    annotations: map string
    creationTimestamp: any
    deletionGracePeriodSeconds: optional int
    deletionTimestamp: optional any
    finalizers: list string as-set
    generateName: string
    generation: int
    labels: map string
    managedFields: list ManagedFieldsEntry
    name: string
    namespace: string
    ownerReferences: list OwnerReference by uid
    resourceVersion: string
    selfLink: string
    uid: string
  OwnerReference:
    apiVersion: always string
    blockOwnerDeletion: optional bool
    controller: optional bool
    kind: always string
    name: always string
    uid: always string
  PodSecurityConfiguration:
    apiVersion: string
    defaults: always PodSecurityDefaults
    exemptions: always PodSecurityExemptions
    kind: string
  PodSecurityDefaults:
    audit: string
    audit-version: string
    enforce: string
    enforce-version: string
    warn: string
    warn-version: string
  PodSecurityExemptions:
    namespaces: list string
    runtimeClasses: list string
    usernames: list string
  Policy:
    apiVersion: string
    kind: string
    metadata: ObjectMeta
    omitManagedFields: bool
    omitStages: list string
    rules: always list PolicyRule
  PolicyRule:
    level: always string
    namespaces: list string
    nonResourceURLs: list string
    omitManagedFields: optional bool
    omitStages: list string
    resources: list GroupResources
    userGroups: list string
    users: list string
    verbs: list string
  PrefixedClaimOrExpression:
    claim: string
    expression: string
    prefix: optional string
  ProviderConfiguration:
    aescbc: optional AESConfiguration
    aesgcm: optional AESConfiguration
    identity: optional IdentityConfiguration
    kms: optional KMSConfiguration
    secretbox: optional SecretboxConfiguration
  ResourceConfiguration:
    providers: always list ProviderConfiguration
    resources: always list string
  SecretboxConfiguration:
    keys: always list Key
  UserValidationRule:
    expression: always string
    message: string
  WebhookConfiguration:
    authorizedTTL: always duration
    connectionInfo: always WebhookConnectionInfo
    failurePolicy: always string
    matchConditionSubjectAccessReviewVersion: always string
    matchConditions: always list WebhookMatchCondition
    subjectAccessReviewVersion: always string
    timeout: always duration
    unauthorizedTTL: always duration
  WebhookConnectionInfo:
    kubeConfigFile: optional always string
    type: always string
  WebhookMatchCondition:
    expression: always string
