# From the source, release notes and reference pages of Kubernetes 1.37 (Apache-2.0), not from a program.
format: 1
component: kube-apiserver
version: '1.37'
from-references: true
based-on: '1.36'
removed:
  gates: >-
    APIServerTracing AnonymousAuthConfigurableEndpoints AnyVolumeDataSource AuthorizeNodeWithSelectors
    AuthorizeWithSelectors BtreeWatchCache ConsistentListFromCache GangScheduling JobBackoffLimitPerIndex
    JobPodReplacementPolicy JobSuccessPolicy LogarithmicScaleDown OrderedNamespaceDeletion PodLifecycleSleepAction
    PodLifecycleSleepActionAllowZero PreventStaticPodAPIReferences RelaxedDNSSearchValidation
    ResilientWatchCacheInitialization RetryGenerateName SchedulerQueueingHints SidecarContainers
    StreamingCollectionEncodingToJSON StreamingCollectionEncodingToProtobuf StructuredAuthenticationConfiguration
    WorkloadAwarePreemption
flags:
  enable-logs-handler: bool
values:
  admission-control: >-
    AlwaysAdmit AlwaysDeny AlwaysPullImages CertificateApproval CertificateSigning CertificateSubjectRestriction
    ClusterTrustBundleAttest DefaultIngressClass DefaultStorageClass DefaultTolerationSeconds DenyServiceExternalIPs
    EventRateLimit ExtendedResourceToleration ImagePolicyWebhook LimitPodHardAntiAffinityTopology LimitRanger
    MutatingAdmissionPolicy MutatingAdmissionWebhook NamespaceAutoProvision NamespaceExists NamespaceLifecycle
    NodeDeclaredFeatureValidator NodeRestriction OwnerReferencesPermissionEnforcement PersistentVolumeClaimResize
    PodGroupProtection PodNodeSelector PodResizeValidator PodSecurity PodTolerationRestriction PodTopologyLabels
    Priority ResourceQuota RuntimeClass ServiceAccount StorageObjectInUseProtection TaintNodesByCondition
    ValidatingAdmissionPolicy ValidatingAdmissionWebhook
gates:
  APIServerWebhookAuthenticationToken: alpha false
  AllowUnsafeMalformedObjectDeletion: beta true
  AtomicWriteVolumeUserFields: alpha false
  ClusterTrustBundle: ga true
  ClusterTrustBundleProjection: ga true
  CompositePodGroup: alpha false
  ConcurrentWatchObjectDecode: beta true
  ConsistentListFromCacheSkipTimeoutFallback: alpha false
  DRADerivedAttributes: alpha false
  DRADeviceCompatibilityGroups: alpha false
  DRADeviceTaintRules: ga true
  DRADeviceTaints: ga true
  DRAExtendedResource: ga locked true
  DRAFractionalCapacityRange: beta true
  DRAOptionalNodeOperations: alpha false
  DRAPartitionableDevicesType: alpha false
  DRAPrioritizedList: ga locked true
  DRAResourceClaimDeviceStatus: ga locked true
  DRAWorkloadResourceClaims: beta false
  DeclarativeValidationTakeover: deprecated locked false
  DefaultPodSysctls: alpha false
  DisableCPUQuotaWithExclusiveCPUs: deprecated locked true
  EmptyDirVolumeMode: alpha false
  EtcdRangeStream: beta true
  EvictionRequestAPI: alpha false
  ExcludeAdmissionWebhookVirtualResources: beta true
  GRPCContainerProbeTLS: alpha false
  GenericWorkload: beta false
  H2CContainerProbe: alpha false
  HPAConfigurableTolerance: ga locked true
  HPAGeneration: beta true
  HPAOptimizedSelectorStore: beta true
  HPAScaleToZero: beta true
  HostnameOverride: ga locked true
  HugepageAwareEviction: beta true
  InPlacePodVerticalScalingInitContainers: ga locked true
  InPlacePodVerticalScalingMemoryBackedVolumes: alpha false
  InPlacePodVerticalScalingSchedulerPreemption: alpha false
  InterPodAffinityHostnameFastPath: alpha false
  KubeProxyIPVS: deprecated true
  KubeProxyNFTablesLocalhostNodePorts: alpha false
  KubeletAllocatedPodsEndpoint: alpha false
  KubeletInUserNamespace: beta true
  ManifestBasedAdmissionControlConfig: beta true
  MaxUnavailableStatefulSet: beta true
  MemoryQoS: beta true
  NFTablesNetlink: beta true
  NodeControllerLeaseCircuitBreaker: beta true
  NodeDeclaredFeatures: ga locked true
  NodeLifecycleConditions: alpha false
  PLEGOnDemandRelist: ga locked true
  PersistentVolumeClaimUnusedSinceTime: beta true
  PodAndContainerStatsFromCRI: beta false
  PodCertificateRequest: ga true
  PodGroupPreemptionPolicy: alpha false
  PodLevelResourceManagers: beta true
  PodLevelResourcesFixDefaulting: beta true
  PodLevelResourcesFixKubeletQOSClass: beta true
  PodReadyToStartContainersCondition: ga locked true
  PodsAPI: beta true
  RelaxedServiceNameValidation: ga locked true
  SELinuxMount: ga true
  SchedulerPreQueueingHints: alpha false
  StaleControllerConsistencyHPA: beta true
  StatefulSetRecreateStrategy: alpha false
  StorageCapacityScoring: beta true
  StorageVersionMigrator: ga true
  VolumeBindMountOptions: alpha false
  VolumeLimitScaling: beta true
  WatchCacheInitializationPostStartHook: ga locked true
  WatchListCompression: beta true
  WebhookRoundTripLoadBalancing: beta true
