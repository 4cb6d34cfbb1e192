# From the source, release notes and reference pages of Kubernetes 1.36 (Apache-2.0), not from a program.
format: 1
component: kube-apiserver
version: '1.36'
from-references: true
based-on: '1.35'
removed:
  gates: >-
    CSIMigrationPortworx HonorPVReclaimPolicy InPlacePodVerticalScalingAllocatedStatus InTreePluginPortworxUnregister
    MemoryManager ServiceTrafficDistribution StructuredAuthorizationConfiguration TopologyAwareHints
    WatchFromStorageWithoutResourceVersion
flags:
  audit-log-maxage: int = 366
  audit-log-maxbackup: int = 100
  audit-log-maxsize: int = 100
  tls-curve-preferences: list
values:
  admission-control: >-
    AlwaysAdmit AlwaysDeny AlwaysPullImages CertificateApproval CertificateSigning CertificateSubjectRestriction
    ClusterTrustBundleAttest DefaultIngressClass DefaultStorageClass DefaultTolerationSeconds DenyServiceExternalIPs
    EventRateLimit ExtendedResourceToleration ImagePolicyWebhook JobValidation LimitPodHardAntiAffinityTopology
    LimitRanger MutatingAdmissionPolicy MutatingAdmissionWebhook NamespaceAutoProvision NamespaceExists
    NamespaceLifecycle NodeDeclaredFeatureValidator NodeRestriction OwnerReferencesPermissionEnforcement
    PersistentVolumeClaimResize PodGroupProtection PodGroupWorkloadExists PodNodeSelector PodResizeValidator
    PodSecurity PodTolerationRestriction PodTopologyLabels Priority ResourceQuota RuntimeClass ServiceAccount
    StorageObjectInUseProtection TaintNodesByCondition ValidatingAdmissionPolicy ValidatingAdmissionWebhook
gates:
  AllowServiceExternalIPs: ga true
  AtomicFIFO: beta true
  CRDObservedGenerationTracking: beta true
  CRIListStreaming: alpha false
  CSIServiceAccountTokenSecrets: ga locked true
  ClientsAllowCARotation: beta true
  ClientsAllowTLSCacheGC: beta true
  ComponentFlagz: beta true
  ComponentStatusz: beta true
  ConstrainedImpersonation: beta true
  CustomCPUCFSQuotaPeriod: ga true
  DRAAdminAccess: ga locked true
  DRAConsumableCapacity: beta true
  DRADeviceBindingConditions: beta true
  DRADeviceTaintRules: beta false
  DRADeviceTaints: beta true
  DRAExtendedResource: beta true
  DRAListTypeAttributes: alpha false
  DRANodeAllocatableResources: alpha false
  DRAPartitionableDevices: beta true
  DRAPrioritizedList: ga true
  DRAResourceClaimGranularStatusAuthorization: beta true
  DRAResourcePoolStatus: alpha false
  DRAWorkloadResourceClaims: alpha false
  DeclarativeValidation: ga locked true
  DeclarativeValidationBeta: beta true
  DeclarativeValidationTakeover: deprecated false
  DisableCPUQuotaWithExclusiveCPUs: deprecated true
  DisableNodeKubeProxyVersion: deprecated locked true
  ExtendWebSocketsToKubelet: beta true
  ExternalServiceAccountTokenSigner: ga locked true
  GitRepoVolumeDriver: deprecated locked false
  ImageVolume: ga locked true
  ImageVolumeWithDigest: alpha false
  InOrderInformers: ga locked true
  InPlacePodLevelResourcesVerticalScaling: beta true
  InPlacePodVerticalScalingInitContainers: beta true
  KubeletFineGrainedAuthz: ga locked true
  KubeletPSI: ga locked true
  KubeletPodResourcesDynamicResources: ga locked true
  KubeletPodResourcesGet: ga locked true
  ManifestBasedAdmissionControlConfig: alpha false
  MaxUnavailableStatefulSet: beta false
  MutableCSINodeAllocatableCount: ga locked true
  MutablePodResourcesForSuspendedJobs: beta true
  MutableSchedulingDirectivesForSuspendedJobs: beta true
  MutatingAdmissionPolicy: ga true
  NodeDeclaredFeatures: beta true
  NodeLogQuery: ga locked true
  PLEGOnDemandRelist: beta true
  PersistentVolumeClaimUnusedSinceTime: alpha false
  PodLevelResourceManagers: alpha false
  PodsAPI: alpha false
  ProcMountType: ga locked true
  RelaxedServiceNameValidation: beta true
  ReloadKubeletClientCAFile: beta true
  ResourceHealthStatus: beta true
  ResourceHealthStatusMessage: beta true
  RestartAllContainersOnContainerExits: beta true
  SELinuxChangePolicy: ga locked true
  SELinuxMountReadWriteOncePod: ga locked true
  SchedulerAsyncAPICalls: beta false
  SeparateCacheWatchRPC: deprecated locked false
  ServiceCIDRStatusFieldWiping: deprecated true
  ShardedListAndWatch: alpha false
  StaleControllerConsistencyDaemonSet: beta true
  StaleControllerConsistencyJob: beta true
  StaleControllerConsistencyReplicaSet: beta true
  StaleControllerConsistencyStatefulSet: beta true
  StrictIPCIDRValidation: beta true
  TopologyAwareWorkloadScheduling: alpha false
  TopologyManagerPolicyOptions: ga locked true
  UnknownVersionInteroperabilityProxy: beta true
  UnlockWhileProcessingFIFO: beta true
  UserNamespacesSupport: ga locked true
  VolumeAttributesClass: ga locked true
  WatchCacheInitializationPostStartHook: beta true
  WorkloadAwarePreemption: alpha false
  WorkloadWithJob: alpha false
