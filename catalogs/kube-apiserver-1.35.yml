# From the source, release notes and reference pages of Kubernetes 1.35 (Apache-2.0), not from a program.
format: 1
component: kube-apiserver
version: '1.35'
from-references: true
based-on: '1.34'
removed:
  gates: >-
    AllowServiceLBStatusOnNonLB ComponentSLIs CronJobsScheduledAnnotation LoadBalancerIPMode PodIndexLabel
    ProbeHostPodSecurityStandards SizeMemoryBackedVolumes StatefulSetAutoDeletePVC StrictCostEnforcementForVAP
    StrictCostEnforcementForWebhooks UserNamespacesPodSecurityStandards
flags:
  min-compatibility-version: list
values:
  admission-control: >-
    AlwaysAdmit AlwaysDeny AlwaysPullImages CertificateApproval CertificateSigning CertificateSubjectRestriction
    ClusterTrustBundleAttest DefaultIngressClass DefaultStorageClass DefaultTolerationSeconds DenyServiceExternalIPs
    EventRateLimit ExtendedResourceToleration ImagePolicyWebhook LimitPodHardAntiAffinityTopology LimitRanger
    MutatingAdmissionPolicy MutatingAdmissionWebhook NamespaceAutoProvision NamespaceExists NamespaceLifecycle
    NodeDeclaredFeatureValidator NodeRestriction OwnerReferencesPermissionEnforcement PersistentVolumeClaimResize
    PodNodeSelector PodSecurity PodTolerationRestriction PodTopologyLabels Priority ResourceQuota RuntimeClass
    ServiceAccount StorageObjectInUseProtection TaintNodesByCondition ValidatingAdmissionPolicy
    ValidatingAdmissionWebhook
gates:
  AggregatedDiscoveryRemoveBetaType: deprecated locked true
  AllowDNSOnlyNodeCSR: deprecated false
  AllowInsecureKubeletCertificateSigningRequests: deprecated false
  AllowOverwriteTerminationGracePeriodSeconds: deprecated locked false
  AuthorizePodWebsocketUpgradeCreatePermission: beta true
  CRDObservedGenerationTracking: beta false
  CSIServiceAccountTokenSecrets: beta true
  ChangeContainerStatusOnKubeletRestart: deprecated false
  ClearingNominatedNodeNameAfterBinding: beta true
  CloudControllerManagerWatchBasedRoutesReconciliation: alpha false
  ConstrainedImpersonation: alpha false
  ContainerRestartRules: beta true
  DRADeviceTaintRules: alpha false
  DeploymentReplicaSetTerminatingReplicas: beta true
  DisableAllocatorDualWrite: ga locked true
  DisableNodeKubeProxyVersion: deprecated true
  DynamicResourceAllocation: ga locked true
  EnvFiles: beta true
  ExecProbeTimeout: ga locked true
  GangScheduling: alpha false
  GenericWorkload: alpha false
  GitRepoVolumeDriver: deprecated false
  HPAConfigurableTolerance: beta true
  HostnameOverride: beta true
  ImageMaximumGCAge: ga locked true
  ImageVolume: beta true
  InOrderInformersBatchProcess: beta true
  InPlacePodLevelResourcesVerticalScaling: alpha false
  InPlacePodVerticalScaling: ga locked true
  InPlacePodVerticalScalingAllocatedStatus: deprecated false
  InformerResourceVersion: ga true
  JobManagedBy: ga locked true
  KMSv1: deprecated false
  KubeletCrashLoopBackOffMax: beta true
  KubeletEnsureSecretPulledImages: beta true
  KubeletPodResourcesListUseActivePods: deprecated true
  KubeletRegistrationGetOnExistsOnly: deprecated false
  MaxUnavailableStatefulSet: beta true
  MutableCSINodeAllocatableCount: beta true
  MutablePVNodeAffinity: alpha false
  MutablePodResourcesForSuspendedJobs: alpha false
  MutableSchedulingDirectivesForSuspendedJobs: alpha false
  NodeDeclaredFeatures: alpha false
  NominatedNodeNameForExpectation: beta true
  OpportunisticBatching: beta true
  PodCertificateRequest: beta false
  PodObservedGenerationTracking: ga locked true
  PodTopologyLabelsAdmission: beta true
  PreferSameTrafficDistribution: ga locked true
  RestartAllContainersOnContainerExits: alpha false
  SchedulerAsyncAPICalls: beta true
  SeparateCacheWatchRPC: deprecated false
  StorageNamespaceIndex: deprecated true
  StorageVersionMigrator: beta false
  StructuredAuthenticationConfigurationJWKSMetrics: beta true
  SupplementalGroupsPolicy: ga locked true
  SystemdWatchdog: ga locked true
  TaintTolerationComparisonOperators: alpha false
  TopologyManagerPolicyOptions: ga true
  UserNamespacesHostNetworkSupport: alpha false
  VolumeAttributesClass: ga true
  VolumeLimitScaling: alpha false
  WatchListClient: beta true
  WindowsHostNetwork: deprecated false
