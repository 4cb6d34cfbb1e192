# Made by `jobsmith flags import` from kubeadm 1.34.3 (Apache-2.0).
format: 1
component: kubeadm
version: '1.34'
types:
  AWSElasticBlockStoreVolumeSource:
    fsType: string
    partition: int32
    readOnly: bool
    volumeID: always string
  Affinity:
    nodeAffinity: optional NodeAffinity
    podAffinity: optional PodAffinity
    podAntiAffinity: optional PodAntiAffinity
  AppArmorProfile:
    localhostProfile: optional string
    type: always string
  AzureDiskVolumeSource:
    cachingMode: optional string
    diskName: always string
    diskURI: always string
    fsType: optional string
    kind: optional string
    readOnly: optional bool
  AzureFileVolumeSource:
    readOnly: bool
    secretName: always string
    shareName: always string
  CSIVolumeSource:
    driver: always string
    fsType: optional string
    nodePublishSecretRef: optional LocalObjectReference
    readOnly: optional bool
    volumeAttributes: map string
  Capabilities:
    add: list string
    drop: list string
  CephFSVolumeSource:
    monitors: always list string
    path: string
    readOnly: bool
    secretFile: string
    secretRef: optional LocalObjectReference
    user: string
  CinderVolumeSource:
    fsType: string
    readOnly: bool
    secretRef: optional LocalObjectReference
    volumeID: always string
  ClusterTrustBundleProjection:
    labelSelector: optional LabelSelector
    name: optional string
    optional: optional bool
    path: always string
    signerName: optional string
  ConfigMapEnvSource:
    name: string
    optional: optional bool
  ConfigMapKeySelector:
    key: always string
    name: string
    optional: optional bool
  ConfigMapProjection:
    items: list KeyToPath
    name: string
    optional: optional bool
  ConfigMapVolumeSource:
    defaultMode: optional int32
    items: list KeyToPath
    name: string
    optional: optional bool
  Container:
    args: list string
    command: list string
    env: list EnvVar by name
    envFrom: list EnvFromSource
    image: string
    imagePullPolicy: string
    lifecycle: optional Lifecycle
    livenessProbe: optional Probe
    name: always string
    ports: list ContainerPort by containerPort
    readinessProbe: optional Probe
    resizePolicy: list ContainerResizePolicy
    resources: ResourceRequirements
    restartPolicy: optional string
    restartPolicyRules: list ContainerRestartRule
    securityContext: optional SecurityContext
    startupProbe: optional Probe
    stdin: bool
    stdinOnce: bool
    terminationMessagePath: string
    terminationMessagePolicy: string
    tty: bool
    volumeDevices: list VolumeDevice by devicePath
    volumeMounts: list VolumeMount by mountPath
    workingDir: string
  ContainerExtendedResourceRequest:
    containerName: always string
    requestName: always string
    resourceName: always string
  ContainerPort:
    containerPort: always int32
    hostIP: string
    hostPort: int32
    name: string
    protocol: string
  ContainerResizePolicy:
    resourceName: always string
    restartPolicy: always string
  ContainerRestartRule:
    action: string
    exitCodes: optional ContainerRestartRuleOnExitCodes
  ContainerRestartRuleOnExitCodes:
    operator: string
    values: list int32
  ContainerState:
    running: optional ContainerStateRunning
    terminated: optional ContainerStateTerminated
    waiting: optional ContainerStateWaiting
  ContainerStateRunning:
    startedAt: any
  ContainerStateTerminated:
    containerID: string
    exitCode: always int32
    finishedAt: any
    message: string
    reason: string
    signal: int32
    startedAt: any
  ContainerStateWaiting:
    message: string
    reason: string
  ContainerStatus:
    allocatedResources: map quantity
    allocatedResourcesStatus: list ResourceStatus by name
    containerID: string
    image: always string
    imageID: always string
    lastState: ContainerState
    name: always string
    ready: always bool
    resources: optional ResourceRequirements
    restartCount: always int32
    started: optional bool
    state: ContainerState
    stopSignal: optional string
    user: optional ContainerUser
    volumeMounts: list VolumeMountStatus by mountPath
  ContainerUser:
    linux: optional LinuxContainerUser
  Deployment:
    apiVersion: string
    kind: string
    metadata: ObjectMeta
    spec: DeploymentSpec
    status: DeploymentStatus
  DeploymentCondition:
    lastTransitionTime: any
    lastUpdateTime: any
    message: string
    reason: string
    status: always string
    type: always string
  DeploymentSpec:
    minReadySeconds: int32
    paused: bool
    progressDeadlineSeconds: optional int32
    replicas: optional int32
    revisionHistoryLimit: optional int32
    selector: optional always LabelSelector
    strategy: DeploymentStrategy
    template: always PodTemplateSpec
  DeploymentStatus:
    availableReplicas: int32
    collisionCount: optional int32
    conditions: list DeploymentCondition by type
    observedGeneration: int
    readyReplicas: int32
    replicas: int32
    terminatingReplicas: optional int32
    unavailableReplicas: int32
    updatedReplicas: int32
  DeploymentStrategy:
    rollingUpdate: optional RollingUpdateDeployment
    type: string
  DownwardAPIProjection:
    items: list DownwardAPIVolumeFile
  DownwardAPIVolumeFile:
    fieldRef: optional ObjectFieldSelector
    mode: optional int32
    path: always string
    resourceFieldRef: optional ResourceFieldSelector
  DownwardAPIVolumeSource:
    defaultMode: optional int32
    items: list DownwardAPIVolumeFile
  EmptyDirVolumeSource:
    medium: string
    sizeLimit: optional quantity
  EnvFromSource:
    configMapRef: optional ConfigMapEnvSource
    prefix: string
    secretRef: optional SecretEnvSource
  EnvVar:
    name: always string
    value: string
    valueFrom: optional EnvVarSource
  EnvVarSource:
    configMapKeyRef: optional ConfigMapKeySelector
    fieldRef: optional ObjectFieldSelector
    fileKeyRef: optional FileKeySelector
    resourceFieldRef: optional ResourceFieldSelector
    secretKeyRef: optional SecretKeySelector
  EphemeralContainer:
    args: list string
    command: list string
    env: list EnvVar by name
    envFrom: list EnvFromSource
    image: string
    imagePullPolicy: string
    lifecycle: optional Lifecycle
    livenessProbe: optional Probe
    name: always string
    ports: list ContainerPort by containerPort
    readinessProbe: optional Probe
    resizePolicy: list ContainerResizePolicy
    resources: ResourceRequirements
    restartPolicy: optional string
    restartPolicyRules: list ContainerRestartRule
    securityContext: optional SecurityContext
    startupProbe: optional Probe
    stdin: bool
    stdinOnce: bool
    targetContainerName: string
    terminationMessagePath: string
    terminationMessagePolicy: string
    tty: bool
    volumeDevices: list VolumeDevice by devicePath
    volumeMounts: list VolumeMount by mountPath
    workingDir: string
  EphemeralVolumeSource:
    volumeClaimTemplate: optional PersistentVolumeClaimTemplate
  ExecAction:
    command: list string
  FCVolumeSource:
    fsType: string
    lun: optional int32
    readOnly: bool
    targetWWNs: list string
    wwids: list string
  FileKeySelector:
    key: always string
    optional: optional bool
    path: always string
    volumeName: always string
  FlexVolumeSource:
    driver: always string
    fsType: string
    options: map string
    readOnly: bool
    secretRef: optional LocalObjectReference
  FlockerVolumeSource:
    datasetName: string
    datasetUUID: string
  GCEPersistentDiskVolumeSource:
    fsType: string
    partition: int32
    pdName: always string
    readOnly: bool
  GRPCAction:
    port: always int32
    service: optional always string
  GitRepoVolumeSource:
    directory: string
    repository: always string
    revision: string
  GlusterfsVolumeSource:
    endpoints: always string
    path: always string
    readOnly: bool
  HTTPGetAction:
    host: string
    httpHeaders: list HTTPHeader
    path: string
    port: always int-or-string
    scheme: string
  HTTPHeader:
    name: always string
    value: always string
  HostAlias:
    hostnames: list string
    ip: always string
  HostIP:
    ip: always string
  HostPathVolumeSource:
    path: always string
    type: optional string
  ISCSIVolumeSource:
    chapAuthDiscovery: bool
    chapAuthSession: bool
    fsType: string
    initiatorName: optional string
    iqn: always string
    iscsiInterface: string
    lun: always int32
    portals: list string
    readOnly: bool
    secretRef: optional LocalObjectReference
    targetPortal: always string
  ImageVolumeSource:
    pullPolicy: string
    reference: string
  KeyToPath:
    key: always string
    mode: optional int32
    path: always string
  LabelSelector:
    matchExpressions: list LabelSelectorRequirement
    matchLabels: map string
  LabelSelectorRequirement:
    key: always string
    operator: always string
    values: list string
  Lifecycle:
    postStart: optional LifecycleHandler
    preStop: optional LifecycleHandler
    stopSignal: optional string
  LifecycleHandler:
    exec: optional ExecAction
    httpGet: optional HTTPGetAction
    sleep: optional SleepAction
    tcpSocket: optional TCPSocketAction
  LinuxContainerUser:
    gid: always int
    supplementalGroups: list int
    uid: always int
  LocalObjectReference:
    name: string
  ManagedFieldsEntry:
    apiVersion: string
    fieldsType: string
    fieldsV1: optional any
    manager: string
    operation: string
    subresource: string
    time: optional any
  NFSVolumeSource:
    path: always string
    readOnly: bool
    server: always string
  NodeAffinity:
    preferredDuringSchedulingIgnoredDuringExecution: list PreferredSchedulingTerm
    requiredDuringSchedulingIgnoredDuringExecution: optional NodeSelector
  NodeSelector:
    nodeSelectorTerms: always list NodeSelectorTerm
  NodeSelectorRequirement:
    key: always string
    operator: always string
    values: list string
  NodeSelectorTerm:
    matchExpressions: list NodeSelectorRequirement
    matchFields: list NodeSelectorRequirement
  ObjectFieldSelector:
    apiVersion: string
    fieldPath: always string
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
  PersistentVolumeClaimSpec:
    accessModes: list string
    dataSource: optional TypedLocalObjectReference
    dataSourceRef: optional TypedObjectReference
    resources: VolumeResourceRequirements
    selector: optional LabelSelector
    storageClassName: optional string
    volumeAttributesClassName: optional string
    volumeMode: optional string
    volumeName: string
  PersistentVolumeClaimTemplate:
    metadata: ObjectMeta
    spec: always PersistentVolumeClaimSpec
  PersistentVolumeClaimVolumeSource:
    claimName: always string
    readOnly: bool
  PhotonPersistentDiskVolumeSource:
    fsType: string
    pdID: always string
  Pod:
    apiVersion: string
    kind: string
    metadata: ObjectMeta
    spec: PodSpec
    status: PodStatus
  PodAffinity:
    preferredDuringSchedulingIgnoredDuringExecution: list WeightedPodAffinityTerm
    requiredDuringSchedulingIgnoredDuringExecution: list PodAffinityTerm
  PodAffinityTerm:
    labelSelector: optional LabelSelector
    matchLabelKeys: list string
    mismatchLabelKeys: list string
    namespaceSelector: optional LabelSelector
    namespaces: list string
    topologyKey: always string
  PodAntiAffinity:
    preferredDuringSchedulingIgnoredDuringExecution: list WeightedPodAffinityTerm
    requiredDuringSchedulingIgnoredDuringExecution: list PodAffinityTerm
  PodCertificateProjection:
    certificateChainPath: string
    credentialBundlePath: string
    keyPath: string
    keyType: string
    maxExpirationSeconds: optional int32
    signerName: string
  PodCondition:
    lastProbeTime: any
    lastTransitionTime: any
    message: string
    observedGeneration: int
    reason: string
    status: always string
    type: always string
  PodDNSConfig:
    nameservers: list string
    options: list PodDNSConfigOption
    searches: list string
  PodDNSConfigOption:
    name: string
    value: optional string
  PodExtendedResourceClaimStatus:
    requestMappings: always list ContainerExtendedResourceRequest
    resourceClaimName: always string
  PodIP:
    ip: always string
  PodOS:
    name: always string
  PodReadinessGate:
    conditionType: always string
  PodResourceClaim:
    name: always string
    resourceClaimName: optional string
    resourceClaimTemplateName: optional string
  PodResourceClaimStatus:
    name: always string
    resourceClaimName: optional string
  PodSchedulingGate:
    name: always string
  PodSecurityContext:
    appArmorProfile: optional AppArmorProfile
    fsGroup: optional int
    fsGroupChangePolicy: optional string
    runAsGroup: optional int
    runAsNonRoot: optional bool
    runAsUser: optional int
    seLinuxChangePolicy: optional string
    seLinuxOptions: optional SELinuxOptions
    seccompProfile: optional SeccompProfile
    supplementalGroups: list int
    supplementalGroupsPolicy: optional string
    sysctls: list Sysctl
    windowsOptions: optional WindowsSecurityContextOptions
  PodSpec:
    activeDeadlineSeconds: optional int
    affinity: optional Affinity
    automountServiceAccountToken: optional bool
    containers: always list Container by name
    dnsConfig: optional PodDNSConfig
    dnsPolicy: string
    enableServiceLinks: optional bool
    ephemeralContainers: list EphemeralContainer by name
    hostAliases: list HostAlias by ip
    hostIPC: bool
    hostNetwork: bool
    hostPID: bool
    hostUsers: optional bool
    hostname: string
    hostnameOverride: optional string
    imagePullSecrets: list LocalObjectReference by name
    initContainers: list Container by name
    nodeName: string
    nodeSelector: map string
    os: optional PodOS
    overhead: map quantity
    preemptionPolicy: optional string
    priority: optional int32
    priorityClassName: string
    readinessGates: list PodReadinessGate
    resourceClaims: list PodResourceClaim by name
    resources: optional ResourceRequirements
    restartPolicy: string
    runtimeClassName: optional string
    schedulerName: string
    schedulingGates: list PodSchedulingGate by name
    securityContext: optional PodSecurityContext
    serviceAccount: string
    serviceAccountName: string
    setHostnameAsFQDN: optional bool
    shareProcessNamespace: optional bool
    subdomain: string
    terminationGracePeriodSeconds: optional int
    tolerations: list Toleration
    topologySpreadConstraints: list TopologySpreadConstraint by topologyKey
    volumes: list Volume by name
  PodStatus:
    conditions: list PodCondition by type
    containerStatuses: list ContainerStatus
    ephemeralContainerStatuses: list ContainerStatus
    extendedResourceClaimStatus: optional PodExtendedResourceClaimStatus
    hostIP: string
    hostIPs: list HostIP by ip
    initContainerStatuses: list ContainerStatus
    message: string
    nominatedNodeName: string
    observedGeneration: int
    phase: string
    podIP: string
    podIPs: list PodIP by ip
    qosClass: string
    reason: string
    resize: string
    resourceClaimStatuses: list PodResourceClaimStatus by name
    startTime: optional any
  PodTemplateSpec:
    metadata: ObjectMeta
    spec: PodSpec
  PortworxVolumeSource:
    fsType: string
    readOnly: bool
    volumeID: always string
  PreferredSchedulingTerm:
    preference: always NodeSelectorTerm
    weight: always int32
  Probe:
    exec: optional ExecAction
    failureThreshold: int32
    grpc: optional GRPCAction
    httpGet: optional HTTPGetAction
    initialDelaySeconds: int32
    periodSeconds: int32
    successThreshold: int32
    tcpSocket: optional TCPSocketAction
    terminationGracePeriodSeconds: optional int
    timeoutSeconds: int32
  ProjectedVolumeSource:
    defaultMode: optional int32
    sources: always list VolumeProjection
  QuobyteVolumeSource:
    group: string
    readOnly: bool
    registry: always string
    tenant: string
    user: string
    volume: always string
  RBDVolumeSource:
    fsType: string
    image: always string
    keyring: string
    monitors: always list string
    pool: string
    readOnly: bool
    secretRef: optional LocalObjectReference
    user: string
  ResourceClaim:
    name: always string
    request: string
  ResourceFieldSelector:
    containerName: string
    divisor: quantity
    resource: always string
  ResourceHealth:
    health: string
    resourceID: always string
  ResourceRequirements:
    claims: list ResourceClaim
    limits: map quantity
    requests: map quantity
  ResourceStatus:
    name: always string
    resources: list ResourceHealth
  RollingUpdateDeployment:
    maxSurge: optional int-or-string
    maxUnavailable: optional int-or-string
  SELinuxOptions:
    level: string
    role: string
    type: string
    user: string
  ScaleIOVolumeSource:
    fsType: string
    gateway: always string
    protectionDomain: string
    readOnly: bool
    secretRef: optional always LocalObjectReference
    sslEnabled: bool
    storageMode: string
    storagePool: string
    system: always string
    volumeName: string
  SeccompProfile:
    localhostProfile: optional string
    type: always string
  SecretEnvSource:
    name: string
    optional: optional bool
  SecretKeySelector:
    key: always string
    name: string
    optional: optional bool
  SecretProjection:
    items: list KeyToPath
    name: string
    optional: optional bool
  SecretVolumeSource:
    defaultMode: optional int32
    items: list KeyToPath
    optional: optional bool
    secretName: string
  SecurityContext:
    allowPrivilegeEscalation: optional bool
    appArmorProfile: optional AppArmorProfile
    capabilities: optional Capabilities
    privileged: optional bool
    procMount: optional string
    readOnlyRootFilesystem: optional bool
    runAsGroup: optional int
    runAsNonRoot: optional bool
    runAsUser: optional int
    seLinuxOptions: optional SELinuxOptions
    seccompProfile: optional SeccompProfile
    windowsOptions: optional WindowsSecurityContextOptions
  ServiceAccountTokenProjection:
    audience: string
    expirationSeconds: optional int
    path: always string
  SleepAction:
    seconds: always int
  StorageOSVolumeSource:
    fsType: string
    readOnly: bool
    secretRef: optional LocalObjectReference
    volumeName: string
    volumeNamespace: string
  Sysctl:
    name: always string
    value: always string
  TCPSocketAction:
    host: string
    port: always int-or-string
  Toleration:
    effect: string
    key: string
    operator: string
    tolerationSeconds: optional int
    value: string
  TopologySpreadConstraint:
    labelSelector: optional LabelSelector
    matchLabelKeys: list string
    maxSkew: always int32
    minDomains: optional int32
    nodeAffinityPolicy: optional string
    nodeTaintsPolicy: optional string
    topologyKey: always string
    whenUnsatisfiable: always string
  TypedLocalObjectReference:
    apiGroup: optional always string
    kind: always string
    name: always string
  TypedObjectReference:
    apiGroup: optional always string
    kind: always string
    name: always string
    namespace: optional string
  Volume:
    awsElasticBlockStore: optional AWSElasticBlockStoreVolumeSource
    azureDisk: optional AzureDiskVolumeSource
    azureFile: optional AzureFileVolumeSource
    cephfs: optional CephFSVolumeSource
    cinder: optional CinderVolumeSource
    configMap: optional ConfigMapVolumeSource
    csi: optional CSIVolumeSource
    downwardAPI: optional DownwardAPIVolumeSource
    emptyDir: optional EmptyDirVolumeSource
    ephemeral: optional EphemeralVolumeSource
    fc: optional FCVolumeSource
    flexVolume: optional FlexVolumeSource
    flocker: optional FlockerVolumeSource
    gcePersistentDisk: optional GCEPersistentDiskVolumeSource
    gitRepo: optional GitRepoVolumeSource
    glusterfs: optional GlusterfsVolumeSource
    hostPath: optional HostPathVolumeSource
    image: optional ImageVolumeSource
    iscsi: optional ISCSIVolumeSource
    name: always string
    nfs: optional NFSVolumeSource
    persistentVolumeClaim: optional PersistentVolumeClaimVolumeSource
    photonPersistentDisk: optional PhotonPersistentDiskVolumeSource
    portworxVolume: optional PortworxVolumeSource
    projected: optional ProjectedVolumeSource
    quobyte: optional QuobyteVolumeSource
    rbd: optional RBDVolumeSource
    scaleIO: optional ScaleIOVolumeSource
    secret: optional SecretVolumeSource
    storageos: optional StorageOSVolumeSource
    vsphereVolume: optional VsphereVirtualDiskVolumeSource
  VolumeDevice:
    devicePath: always string
    name: always string
  VolumeMount:
    mountPath: always string
    mountPropagation: optional string
    name: always string
    readOnly: bool
    recursiveReadOnly: optional string
    subPath: string
    subPathExpr: string
  VolumeMountStatus:
    mountPath: always string
    name: always string
    readOnly: bool
    recursiveReadOnly: optional string
  VolumeProjection:
    clusterTrustBundle: optional ClusterTrustBundleProjection
    configMap: optional ConfigMapProjection
    downwardAPI: optional DownwardAPIProjection
    podCertificate: optional PodCertificateProjection
    secret: optional SecretProjection
    serviceAccountToken: optional ServiceAccountTokenProjection
  VolumeResourceRequirements:
    limits: map quantity
    requests: map quantity
  VsphereVirtualDiskVolumeSource:
    fsType: string
    storagePolicyID: string
    storagePolicyName: string
    volumePath: always string
  WeightedPodAffinityTerm:
    podAffinityTerm: always PodAffinityTerm
    weight: always int32
  WindowsSecurityContextOptions:
    gmsaCredentialSpec: optional string
    gmsaCredentialSpecName: optional string
    hostProcess: optional bool
    runAsUserName: optional string
