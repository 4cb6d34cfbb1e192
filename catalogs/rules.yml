# What a program's binary cannot tell. docs/catalogs.md describes this file.
format: 1

shared:
  values:
  - {of: tls-cipher-suites, listed: tls-cipher-suites}
  - {of: tls-min-version, listed: tls-min-version}
  - {of: tls-curve-preferences, type: int32}
  - {of: logging-format, one-of: text json, filled: true}
  - {of: log-flush-frequency, above: 0}
  - {of: vmodule, pattern: '([^=,]+=\d+(,|$))*', means: "written pattern=N"}
  - {of: secure-port, min: 0, max: 65535}
  - {of: oom-score-adj, min: -1000, max: 1000}
  - {of: leader-elect-resource-lock, one-of: leases, when: "`leader-elect`"}
  - {of: leader-elect-retry-period, above: 0, when: "`leader-elect`"}
  - {of: allow-metric-labels, keys: true, pattern: '\w+,\w+', means: "a metric and a label, with a comma between"}
  - {of: emulated-version min-compatibility-version, pattern: '(\w+=)?v?\d+\.\d+(\.0)?', means: a version such as 1.33}
  - {of: $GOMEMLIMIT, pattern: 'off|\d+(B|[KMGT]iB)?', means: "a size such as 512MiB, or `off`"}
  relations:
  - holds: not `leader-elect` or `leader-elect-lease-duration` > `leader-elect-renew-deadline`
    says: "`leader-elect-lease-duration` must be longer than `leader-elect-renew-deadline`"
  - holds: not `leader-elect` or `leader-elect-renew-deadline` > 1.2 * `leader-elect-retry-period`
    says: "`leader-elect-renew-deadline` must be longer than 1.2 times `leader-elect-retry-period`"
  - holds: not `vmodule` or `logging-format` == 'text'
    says: "`vmodule` works only with the text log format"
  - holds: not `log-json-split-stream` or `feature-gates.LoggingAlphaOptions`
    says: "`log-json-split-stream` needs the feature gate LoggingAlphaOptions"
  - holds: not `log-text-split-stream` or `feature-gates.LoggingAlphaOptions`
    says: "`log-text-split-stream` needs the feature gate LoggingAlphaOptions"
  - holds: not `show-hidden-metrics-for-version` or `show-hidden-metrics-for-version` == '1.' ~ (minor - 1)
    says: "`show-hidden-metrics-for-version` can only be the minor version before this one"
  - holds: "`emulated-version` | map('minor') | reject('in', range([31, minor - 3] | max, minor + 1)) | list == []"
    says: "`emulated-version` must be this version or one of the three before it, and at least 1.31"
  - holds: not `requestheader-uid-headers` or 'x-remote-uid' in `requestheader-uid-headers` | map('lower')
    says: "`requestheader-uid-headers` must include X-Remote-Uid"
  - holds: >-
      not `secure-port` or not `tls-cipher-suites` or `tls-min-version` == 'VersionTLS13' or `disable-http2-serving`
      or 'TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256' in `tls-cipher-suites`
      or 'TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256' in `tls-cipher-suites`
    says: "for HTTP/2, `tls-cipher-suites` must include TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256 or its ECDSA twin"

across:
- holds: "`kube-controller-manager/node-monitor-grace-period` >= 4 * `kubelet/node-status-update-frequency`"
  says: >-
    `kube-controller-manager/node-monitor-grace-period` should be at least four times
    `kubelet/node-status-update-frequency`, or one late report makes a node NotReady
  warning: true
- holds: >-
    not `kubelet/cluster-dns` or not `kube-apiserver/service-cluster-ip-range`
    or `kubelet/cluster-dns` | select('overlapping', `kube-apiserver/service-cluster-ip-range` + ['169.254.0.0/16', 'fe80::/10']) | list
  says: "`kubelet/cluster-dns` is outside `kube-apiserver/service-cluster-ip-range`, so no Service can have that address"
  warning: true
- holds: "`kubelet/cluster-dns` | select('in', `kube-apiserver/service-cluster-ip-range` | map('first_address') | list) | list == []"
  says: "`kubelet/cluster-dns` is the first address of `kube-apiserver/service-cluster-ip-range`, which the API server takes"
  warning: true
- holds: >-
    not `kube-controller-manager/service-cluster-ip-range` or not `kube-apiserver/service-cluster-ip-range`
    or `kube-controller-manager/service-cluster-ip-range` == `kube-apiserver/service-cluster-ip-range`
  says: "`kube-controller-manager/service-cluster-ip-range` differs from `kube-apiserver/service-cluster-ip-range`"
  warning: true
- holds: "`kube-controller-manager/cluster-cidr` | select('overlapping', `kube-apiserver/service-cluster-ip-range`) | list == []"
  says: "`kube-controller-manager/cluster-cidr` overlaps `kube-apiserver/service-cluster-ip-range`"
  warning: true
- holds: >-
    not `kube-proxy/cluster-cidr` or not `kube-controller-manager/cluster-cidr`
    or `kube-proxy/cluster-cidr` | select('overlapping', `kube-controller-manager/cluster-cidr`) | list
  says: "`kube-proxy/cluster-cidr` has nothing in common with `kube-controller-manager/cluster-cidr`"
  warning: true
- holds: "`kube-controller-manager/use-service-account-credentials` or 'RBAC' not in `kube-apiserver/authorization-mode`"
  says: "under RBAC the controllers have no rights without `kube-controller-manager/use-service-account-credentials`"
  warning: true
  complete: true

programs:
  kube-apiserver:
    skew: {from: kube-apiserver, behind: 1, ahead: 1}
    required: etcd-servers service-account-issuer
    documents:
      audit-policy: {audit.k8s.io/v1: "1.12"}
      encryption-configuration: {apiserver.config.k8s.io/v1: "1.29"}
      admission-configuration: {apiserver.config.k8s.io/v1: "1.29", apiserver.k8s.io/v1alpha1: "1.29"}
      authentication-configuration:
        {apiserver.config.k8s.io/v1alpha1: "1.29", apiserver.config.k8s.io/v1beta1: "1.30", apiserver.config.k8s.io/v1: "1.34"}
      authorization-configuration:
        {apiserver.config.k8s.io/v1alpha1: "1.29", apiserver.config.k8s.io/v1beta1: "1.30", apiserver.config.k8s.io/v1: "1.32"}
    former: >-
      add-dir-header address alsologtostderr audit-dynamic-configuration enable-inflight-quota-handler
      enable-swagger-ui insecure-bind-address insecure-port kubelet-https log-backtrace-at log-dir log-file
      log-file-max-size logtostderr master-service-namespace port skip-headers skip-log-headers stderrthreshold
      target-ram-mb
    advice:
      cloud-provider: remove it; a cloud's own cloud-controller-manager does this work
      cloud-config: remove it; a cloud's own cloud-controller-manager does this work
      PodSecurityPolicy: PodSecurity has replaced it
      SecurityContextDeny: PodSecurity has replaced it
    comma-separated: service-cluster-ip-range
    values:
    - {of: enable-admission-plugins disable-admission-plugins admission-control, listed: admission-control}
    - {of: authorization-mode, one-of: AlwaysAllow AlwaysDeny ABAC Webhook RBAC Node, unique: true}
    - {of: authorization-webhook-version, one-of: v1 v1beta1, when: "`authorization-webhook-config-file?`"}
    - {of: authentication-token-webhook-version, one-of: v1 v1beta1, when: "`authentication-token-webhook-config-file?`"}
    - {of: secure-port apiserver-count, min: 1}
    - {of: max-requests-inflight max-mutating-requests-inflight min-request-timeout request-timeout, min: 0}
    - {of: livez-grace-period shutdown-delay-duration shutdown-watch-termination-grace-period, min: 0}
    - {of: storage-initialization-timeout, min: 0}
    - {of: goaway-chance, min: 0, max: 0.02}
    - {of: kubernetes-service-node-port, min: 0, max: 65535}
    - {of: service-cluster-ip-range, type: cidr, dual-stack: true}
    - {of: service-account-issuer, pattern: .+, unique: true, means: a name or a URL}
    - {of: service-account-jwks-uri oidc-issuer-url, pattern: "https://.+", means: an https URL}
    - {of: service-account-max-token-expiration, min: 3600, when: "`service-account-max-token-expiration`"}
    - {of: oidc-signing-algs, one-of: RS256 RS384 RS512 ES256 ES384 ES512 PS256 PS384 PS512}
    - {of: kubelet-preferred-address-types, one-of: Hostname InternalDNS InternalIP ExternalDNS ExternalIP, warning: true}
    - {of: storage-backend, one-of: etcd3}
    - {of: storage-media-type, one-of: application/json application/yaml application/vnd.kubernetes.protobuf}
    - {of: endpoint-reconciler-type, one-of: lease master-count none}
    - {of: etcd-servers-overrides, pattern: "[^/#]*/[^/#]+#[^#]+", means: "written group/resource#servers"}
    - {of: watch-cache-sizes, pattern: '[^#]+#\d+', means: "written resource#size"}
    - {of: runtime-config, type: bool, pattern: ""}
    - of: runtime-config
      keys: true
      until: "1.34"
      one-of: api/all api/alpha api/beta api/ga api/legacy api/v1 v1 /v1
      pattern: >-
        (api/v1|/?v1)/.+|(apps/v1(beta[12])?|autoscaling/v(1|2(beta[12])?)|(batch|policy)/v1(beta1)?|extensions/v1beta1|(admissionregistration|apiextensions|apiregistration|authentication|authorization|certificates|coordination|discovery|events|flowcontrol\.apiserver|imagepolicy|internal\.apiserver|networking|node|rbac\.authorization|resource|scheduling|storage|storagemigration)\.k8s\.io/v1((alpha|beta)\d)?)(/.+)?
      means: an API that is built in, such as batch/v1 or api/all
    - {of: cors-allowed-origins, pattern: '.*(\^|//).*(\$|:).*', means: "a pattern that is pinned to both ends of the host"}
    - {of: strict-transport-security-directives, pattern: '\s*(max-age=.*|includeSubDomains|preload)?', means: "`max-age=N`, `includeSubDomains` or `preload`"}
    - {of: audit-log-format, one-of: json legacy, when: "`audit-log-path`"}
    - {of: audit-log-mode, one-of: batch blocking blocking-strict, when: "`audit-log-path`"}
    - {of: audit-log-version, one-of: audit.k8s.io/v1, when: "`audit-log-path`"}
    - {of: audit-log-maxage audit-log-maxbackup audit-log-maxsize, min: 0, when: "`audit-log-path`"}
    - {of: audit-log-batch-max-size audit-log-batch-buffer-size, min: 1, when: "`audit-log-path` and `audit-log-mode` == 'batch'"}
    - {of: audit-webhook-mode, one-of: batch blocking blocking-strict, when: "`audit-webhook-config-file`"}
    - {of: audit-webhook-version, one-of: audit.k8s.io/v1, when: "`audit-webhook-config-file`"}
    - {of: audit-webhook-batch-max-size audit-webhook-batch-buffer-size, min: 1, when: "`audit-webhook-config-file` and `audit-webhook-mode` == 'batch'"}
    relations:
    - holds: "`service-account-signing-key-file?` and `service-account-key-file?`"
      says: tokens need both `service-account-signing-key-file` and `service-account-key-file`
      until: "1.31"
      complete: true
    - holds: "`service-account-signing-endpoint?` or `service-account-signing-key-file?` and `service-account-key-file?`"
      says: tokens need both `service-account-signing-key-file` and `service-account-key-file`, or else `service-account-signing-endpoint`
      complete: true
    - holds: not (`service-account-signing-endpoint` and `service-account-signing-key-file`)
      says: "`service-account-signing-endpoint` and `service-account-signing-key-file` exclude each other"
    - holds: "`enable-admission-plugins` | select('in', `disable-admission-plugins`) | list == []"
      says: a plugin is in both `enable-admission-plugins` and `disable-admission-plugins`
    - holds: not (`admission-control?` and (`enable-admission-plugins?` or `disable-admission-plugins?`))
      says: "`admission-control` excludes `enable-admission-plugins` and `disable-admission-plugins`"
    - holds: "`enable-admission-plugins` | select('in', ['EventRateLimit', 'ImagePolicyWebhook']) | list == [] or `admission-control-config-file`"
      says: EventRateLimit and ImagePolicyWebhook need `admission-control-config-file`
    - holds: ('ABAC' in `authorization-mode`) == (`authorization-policy-file` != '')
      says: the authorization mode ABAC and `authorization-policy-file` need each other
    - holds: ('Webhook' in `authorization-mode`) == (`authorization-webhook-config-file` != '')
      says: the authorization mode Webhook and `authorization-webhook-config-file` need each other
    - holds: not (`authorization-mode` and `authorization-config`)
      says: "`authorization-mode` and `authorization-config` exclude each other"
    - holds: >-
        `oidc-issuer-url` and `oidc-client-id` or not (`oidc-issuer-url?` or `oidc-client-id?` or `oidc-ca-file?`
        or `oidc-username-claim?` or `oidc-username-prefix?` or `oidc-groups-claim?` or `oidc-groups-prefix?`
        or `oidc-signing-algs?` or `oidc-required-claim?`)
      says: any OIDC flag needs both `oidc-issuer-url` and `oidc-client-id`
    - holds: not (`oidc-issuer-url?` and `authentication-config`)
      says: "`oidc-issuer-url` and `authentication-config` exclude each other"
    - holds: "`service-cluster-ip-range` | reject('ipv6') | map('prefix') | select('gt', 29) | list == []"
      says: "`service-cluster-ip-range` must have at least 8 addresses"
    - holds: "`service-cluster-ip-range` | reject('ipv6') | map('prefix') | select('lt', 12) | list == [] or `feature-gates.MultiCIDRServiceAllocator`"
      says: "`service-cluster-ip-range` can be at most a /12"
      until: "1.32"
    - holds: not `service-cluster-ip-range` or not `advertise-address` or (`service-cluster-ip-range`[0] is ipv6) == (`advertise-address` is ipv6) or `endpoint-reconciler-type` == 'none'
      says: the first of `service-cluster-ip-range` must be of the same IP family as `advertise-address`
    - holds: >-
        not `kubernetes-service-node-port` or '-' not in `service-node-port-range`
        or (`service-node-port-range` | split('-'))[0] | int <= `kubernetes-service-node-port` <= (`service-node-port-range` | split('-'))[1] | int
      says: "`kubernetes-service-node-port` must be within `service-node-port-range`"
    - holds: "`max-requests-inflight` + `max-mutating-requests-inflight` > 0 or not `enable-priority-and-fairness`"
      says: "`max-requests-inflight` and `max-mutating-requests-inflight` cannot both be 0 with priority and fairness"
    - holds: not `audit-log-path` or `audit-log-truncate-max-batch-size` >= `audit-log-truncate-max-event-size`
      says: "`audit-log-truncate-max-batch-size` must be at least `audit-log-truncate-max-event-size`"
    - holds: not `audit-log-path` or `audit-policy-file`
      says: without `audit-policy-file`, nothing is written to `audit-log-path`
      warning: true
      complete: true
    - holds: not `encryption-provider-config-automatic-reload` or `encryption-provider-config`
      says: "`encryption-provider-config-automatic-reload` needs `encryption-provider-config`"
    - holds: not (`peer-advertise-ip` or `peer-advertise-port` or `peer-ca-file`) or `feature-gates.UnknownVersionInteroperabilityProxy`
      says: the peer flags need the feature gate UnknownVersionInteroperabilityProxy
    - holds: "`coordinated-leadership-lease-duration` > `coordinated-leadership-renew-deadline`"
      says: "`coordinated-leadership-lease-duration` must be longer than `coordinated-leadership-renew-deadline`"
    - holds: "`coordinated-leadership-renew-deadline` > `coordinated-leadership-retry-period`"
      says: "`coordinated-leadership-renew-deadline` must be longer than `coordinated-leadership-retry-period`"
    - holds: not (`emulation-forward-compatible` or `runtime-config-emulation-forward-compatible`) or `emulated-version`
      says: forward compatibility needs `emulated-version`
    - holds: "`runtime-config` != {'api/all': 'false'}"
      says: "`runtime-config` turns every API off"
    - holds: "'AlwaysAllow' not in `authorization-mode`"
      says: "`authorization-mode` has AlwaysAllow, so whoever can authenticate may do anything"
      help: use Node and RBAC
      rule: open-access
    - holds: "`authorization-mode` or `authorization-config`"
      says: with neither `authorization-mode` nor `authorization-config`, whoever can authenticate may do anything
      help: set `authorization-mode` to Node and RBAC
      rule: open-access
      complete: true

  kube-controller-manager:
    skew: {from: kube-apiserver, behind: 1}
    former: >-
      add-dir-header address alsologtostderr concurrent_rc_syncs deployment-controller-sync-period
      enable-taint-manager experimental-cluster-signing-duration log-backtrace-at log-dir log-file log-file-max-size
      logtostderr pod-eviction-timeout port skip-headers skip-log-headers stderrthreshold
    advice:
      pod-eviction-timeout: remove it; kube-apiserver's `--default-not-ready-toleration-seconds` and `--default-unreachable-toleration-seconds` decide
      experimental-cluster-signing-duration: it is now `--cluster-signing-duration`
    comma-separated: cluster-cidr service-cluster-ip-range
    values:
    - of: controllers
      listed: controllers
      strip: "-"
      # The names that the controllers had before 1.28, which still work.
      one-of: >-
        * attachdetach bootstrapsigner cloud-node-lifecycle clusterrole-aggregation cronjob csrapproving csrcleaner
        csrsigning daemonset deployment disruption endpoint endpointslice endpointslicemirroring ephemeral-volume
        garbagecollector horizontalpodautoscaling job legacy-service-account-token-cleaner namespace nodeipam
        nodelifecycle persistentvolume-binder persistentvolume-expander podgc pv-protection pvc-protection replicaset
        replicationcontroller resource-claim-controller resourcequota root-ca-cert-publisher route service
        serviceaccount serviceaccount-token statefulset storage-version-gc tokencleaner ttl ttl-after-finished
    - {of: cloud-provider, one-of: external, since: "1.31", means: "`external`, since no provider is built in any more"}
    - {of: cluster-cidr, type: cidr, dual-stack: true, when: "`allocate-node-cidrs`"}
    - {of: cidr-allocator-type, one-of: RangeAllocator CloudAllocator IPAMFromCluster IPAMFromCloud, when: "`allocate-node-cidrs`", until: "1.30"}
    - {of: cidr-allocator-type, one-of: RangeAllocator, when: "`allocate-node-cidrs`", since: "1.31"}
    - of: >-
        concurrent-cron-job-syncs concurrent-daemonset-syncs concurrent-ephemeralvolume-syncs concurrent-job-syncs
        concurrent-horizontal-pod-autoscaler-syncs concurrent-statefulset-syncs
      min: 1
    - {of: horizontal-pod-autoscaler-sync-period legacy-service-account-token-clean-up-period, above: 0}
    - {of: kube-api-burst, min: 1, when: "`kube-api-qps` > 0"}
    - {of: attach-detach-reconcile-sync-period, min: 1}
    - {of: max-endpoints-per-slice mirroring-max-endpoints-per-subset, min: 1, max: 1000}
    - {of: concurrent-service-endpoint-syncs mirroring-concurrent-service-endpoint-syncs, min: 1, max: 50}
    relations:
    - holds: not `allocate-node-cidrs` or `cluster-cidr` or `cidr-allocator-type` != 'RangeAllocator'
      says: "`allocate-node-cidrs` needs `cluster-cidr`"
    - holds: >-
        not `allocate-node-cidrs` or `cluster-cidr` | reject('ipv6') | map('prefix')
        | select('gt', `node-cidr-mask-size` or `node-cidr-mask-size-ipv4` or 24) | list == []
      says: "`cluster-cidr` is smaller than one node's range, which is a /24 unless `node-cidr-mask-size` is set"
    - holds: >-
        not `allocate-node-cidrs` or `cluster-cidr` | select('ipv6') | map('prefix')
        | reject('in', range((`node-cidr-mask-size` or `node-cidr-mask-size-ipv6` or 64) - 16, (`node-cidr-mask-size` or `node-cidr-mask-size-ipv6` or 64) + 1)) | list == []
        or `cluster-cidr` | length == 2 and `node-cidr-mask-size`
      says: the IPv6 range of `cluster-cidr` must be 0 to 16 bits wider than one node's, which is a /64 unless `node-cidr-mask-size-ipv6` is set
    - holds: >-
        not (`allocate-node-cidrs` and `node-cidr-mask-size`)
        or `cluster-cidr` | length < 2 and not `node-cidr-mask-size-ipv4` and not `node-cidr-mask-size-ipv6`
      says: "`node-cidr-mask-size` cannot be used with two ranges, or with `node-cidr-mask-size-ipv4` or `node-cidr-mask-size-ipv6`"
    - holds: >-
        not `allocate-node-cidrs` or not `cluster-cidr`
        or (not `node-cidr-mask-size-ipv6` or `cluster-cidr` | select('ipv6') | list)
        and (not `node-cidr-mask-size-ipv4` or `cluster-cidr` | reject('ipv6') | list)
      says: a node mask size is set for an IP family that `cluster-cidr` lacks
    - holds: "`cluster-cidr` | select('overlapping', `service-cluster-ip-range`) | list == []"
      says: "`cluster-cidr` overlaps `service-cluster-ip-range`"
      warning: true
    - holds: >-
        not (`cluster-signing-cert-file` and (`cluster-signing-kubelet-client-cert-file` or `cluster-signing-kubelet-serving-cert-file`
        or `cluster-signing-kube-apiserver-client-cert-file` or `cluster-signing-legacy-unknown-cert-file`))
      says: "`cluster-signing-cert-file` excludes the files of single signers"
    - holds: "`cluster-signing-kubelet-client-cert-file?` == `cluster-signing-kubelet-client-key-file?`"
      says: "`cluster-signing-kubelet-client-cert-file` and `cluster-signing-kubelet-client-key-file` need each other"
    - holds: "`cluster-signing-kubelet-serving-cert-file?` == `cluster-signing-kubelet-serving-key-file?`"
      says: "`cluster-signing-kubelet-serving-cert-file` and `cluster-signing-kubelet-serving-key-file` need each other"
    - holds: "'*' in `controllers`"
      says: "`controllers` lacks *, so every controller that it does not name is off"
      help: add * to keep those that run by default
      rule: defaults-dropped

  kube-scheduler:
    skew: {from: kube-apiserver, behind: 1}
    former: >-
      add-dir-header address algorithm-provider alsologtostderr hard-pod-affinity-symmetric-weight lock-object-name
      lock-object-namespace log-backtrace-at log-dir log-file log-file-max-size logtostderr policy-config-file
      policy-configmap policy-configmap-namespace port scheduler-name skip-headers skip-log-headers stderrthreshold
      use-legacy-policy-config
    config:
      flag: config
      api-version: kubescheduler.config.k8s.io/v1
      kind: KubeSchedulerConfiguration
      strict: true
      flags-win: >-
        leader-elect leader-elect-lease-duration leader-elect-renew-deadline leader-elect-retry-period
        leader-elect-resource-lock leader-elect-resource-name leader-elect-resource-namespace
      fields:
        contention-profiling: enableContentionProfiling
        kube-api-burst: clientConnection.burst
        kube-api-content-type: clientConnection.contentType
        kube-api-qps: clientConnection.qps
        kubeconfig: clientConnection.kubeconfig
        leader-elect: leaderElection.leaderElect
        leader-elect-lease-duration: leaderElection.leaseDuration
        leader-elect-renew-deadline: leaderElection.renewDeadline
        leader-elect-resource-lock: leaderElection.resourceLock
        leader-elect-resource-name: leaderElection.resourceName
        leader-elect-resource-namespace: leaderElection.resourceNamespace
        leader-elect-retry-period: leaderElection.retryPeriod
        profiling: enableProfiling
      defaults: {podInitialBackoffSeconds: "1", podMaxBackoffSeconds: "10"}
    values:
    - {of: percentageOfNodesToScore profiles.*.percentageOfNodesToScore, min: 0, max: 100}
    - {of: parallelism podInitialBackoffSeconds, min: 1}
    - {of: clientConnection.burst, min: 0}
    - {of: profiles.*.schedulerName, unique: true}
    - {of: profiles.*.pluginConfig.*.args.scoringStrategy.type, one-of: LeastAllocated MostAllocated RequestedToCapacityRatio}
    - {of: profiles.*.pluginConfig.*.args.defaultingType, one-of: System List}
    - {of: profiles.*.pluginConfig.*.args.hardPodAffinityWeight, min: 0, max: 100}
    relations:
    - holds: "`podMaxBackoffSeconds` >= `podInitialBackoffSeconds`"
      says: "`podMaxBackoffSeconds` must be at least `podInitialBackoffSeconds`"
    - holds: "`profiles` | length < 2 or `profiles` | length == `profiles.*.schedulerName` | length"
      says: each of several `profiles` needs a schedulerName

  kubelet:
    skew: {from: kube-apiserver, behind: 3}
    map-defaults:
    - of: eviction-hard
      keys: memory.available nodefs.available nodefs.inodesFree imagefs.available
      kept-by: mergeDefaultEvictionSettings
    former: >-
      add-dir-header alsologtostderr azure-container-registry-config bootstrap-checkpoint-path chaos-chance
      cni-bin-dir cni-cache-dir cni-conf-dir container-runtime docker docker-endpoint docker-env-metadata-whitelist
      docker-only docker-root docker-tls docker-tls-ca docker-tls-cert docker-tls-key dynamic-config-dir
      enable-cadvisor-json-endpoints experimental-bootstrap-kubeconfig
      experimental-check-node-capabilities-before-mount experimental-kernel-memcg-notification
      image-pull-progress-deadline iptables-drop-bit iptables-masquerade-bit log-backtrace-at log-dir log-file
      log-file-max-size logtostderr master-service-namespace network-plugin network-plugin-mtu non-masquerade-cidr
      really-crash-for-testing redirect-container-streaming seccomp-profile-root skip-headers skip-log-headers
      stderrthreshold
    advice:
      cloud-config: remove it; a cloud's own cloud-controller-manager does this work
      pod-infra-container-image: remove it; the container runtime chooses the sandbox image
      cni-bin-dir: remove it; the container runtime configures CNI
      cni-conf-dir: remove it; the container runtime configures CNI
      network-plugin: remove it; the container runtime configures CNI
      container-runtime: remove it, and set `containerRuntimeEndpoint` to the socket of a CRI runtime
      docker-endpoint: remove it, and set `containerRuntimeEndpoint` to the socket of a CRI runtime
    comma-separated: node-ip
    config:
      flag: config
      more: config-dir
      api-version: kubelet.config.k8s.io/v1beta1
      kind: KubeletConfiguration
      flags-win: "*"
      fields:
        address: address
        allowed-unsafe-sysctls: allowedUnsafeSysctls
        anonymous-auth: authentication.anonymous.enabled
        authentication-token-webhook: authentication.webhook.enabled
        authentication-token-webhook-cache-ttl: authentication.webhook.cacheTTL
        authorization-mode: authorization.mode
        authorization-webhook-cache-authorized-ttl: authorization.webhook.cacheAuthorizedTTL
        authorization-webhook-cache-unauthorized-ttl: authorization.webhook.cacheUnauthorizedTTL
        cgroup-driver: cgroupDriver
        cgroup-root: cgroupRoot
        cgroups-per-qos: cgroupsPerQOS
        client-ca-file: authentication.x509.clientCAFile
        cluster-dns: clusterDNS
        cluster-domain: clusterDomain
        container-log-max-files: containerLogMaxFiles
        container-log-max-size: containerLogMaxSize
        container-runtime-endpoint: containerRuntimeEndpoint
        contention-profiling: enableContentionProfiling
        cpu-cfs-quota: cpuCFSQuota
        cpu-cfs-quota-period: cpuCFSQuotaPeriod
        cpu-manager-policy: cpuManagerPolicy
        cpu-manager-policy-options: cpuManagerPolicyOptions
        cpu-manager-reconcile-period: cpuManagerReconcilePeriod
        enable-controller-attach-detach: enableControllerAttachDetach
        enable-debugging-handlers: enableDebuggingHandlers
        enable-server: enableServer
        enforce-node-allocatable: enforceNodeAllocatable
        event-burst: eventBurst
        event-qps: eventRecordQPS
        eviction-hard: evictionHard
        eviction-max-pod-grace-period: evictionMaxPodGracePeriod
        eviction-minimum-reclaim: evictionMinimumReclaim
        eviction-pressure-transition-period: evictionPressureTransitionPeriod
        eviction-soft: evictionSoft
        eviction-soft-grace-period: evictionSoftGracePeriod
        fail-cgroupv1: failCgroupV1
        fail-swap-on: failSwapOn
        feature-gates: featureGates
        file-check-frequency: fileCheckFrequency
        hairpin-mode: hairpinMode
        healthz-bind-address: healthzBindAddress
        healthz-port: healthzPort
        http-check-frequency: httpCheckFrequency
        image-gc-high-threshold: imageGCHighThresholdPercent
        image-gc-low-threshold: imageGCLowThresholdPercent
        image-service-endpoint: imageServiceEndpoint
        kernel-memcg-notification: kernelMemcgNotification
        kube-api-burst: kubeAPIBurst
        kube-api-content-type: contentType
        kube-api-qps: kubeAPIQPS
        kube-reserved: kubeReserved
        kube-reserved-cgroup: kubeReservedCgroup
        kubelet-cgroups: kubeletCgroups
        local-storage-capacity-isolation: localStorageCapacityIsolation
        log-flush-frequency: logging.flushFrequency
        log-json-info-buffer-size: logging.options.json.infoBufferSize
        log-json-split-stream: logging.options.json.splitStream
        log-text-info-buffer-size: logging.options.text.infoBufferSize
        log-text-split-stream: logging.options.text.splitStream
        logging-format: logging.format
        make-iptables-util-chains: makeIPTablesUtilChains
        manifest-url: staticPodURL
        manifest-url-header: staticPodURLHeader
        max-open-files: maxOpenFiles
        max-pods: maxPods
        memory-manager-policy: memoryManagerPolicy
        minimum-image-ttl-duration: imageMinimumGCAge
        node-status-max-images: nodeStatusMaxImages
        node-status-update-frequency: nodeStatusUpdateFrequency
        oom-score-adj: oomScoreAdj
        pod-cidr: podCIDR
        pod-manifest-path: staticPodPath
        pod-max-pids: podPidsLimit
        pods-per-core: podsPerCore
        port: port
        protect-kernel-defaults: protectKernelDefaults
        provider-id: providerID
        qos-reserved: qosReserved
        read-only-port: readOnlyPort
        register-node: registerNode
        register-with-taints: registerWithTaints
        registry-burst: registryBurst
        registry-qps: registryPullQPS
        reserved-cpus: reservedSystemCPUs
        reserved-memory: reservedMemory
        resolv-conf: resolvConf
        rotate-certificates: rotateCertificates
        rotate-server-certificates: serverTLSBootstrap
        runonce: runOnce
        runtime-request-timeout: runtimeRequestTimeout
        seccomp-default: seccompDefault
        serialize-image-pulls: serializeImagePulls
        streaming-connection-idle-timeout: streamingConnectionIdleTimeout
        sync-frequency: syncFrequency
        system-cgroups: systemCgroups
        system-reserved: systemReserved
        system-reserved-cgroup: systemReservedCgroup
        tls-cert-file: tlsCertFile
        tls-cipher-suites: tlsCipherSuites
        tls-min-version: tlsMinVersion
        tls-private-key-file: tlsPrivateKeyFile
        topology-manager-policy: topologyManagerPolicy
        topology-manager-policy-options: topologyManagerPolicyOptions
        topology-manager-scope: topologyManagerScope
        v: logging.verbosity
        vmodule: logging.vmodule
        volume-plugin-dir: volumePluginDir
        volume-stats-agg-period: volumeStatsAggPeriod
      defaults:
        authentication.anonymous.enabled: "false"
        authentication.webhook.enabled: "true"
        authorization.mode: Webhook
        enableSystemLogHandler: "true"
        readOnlyPort: "0"
    values:
    - {of: address healthz-bind-address, type: ip}
    - {of: port, min: 1, max: 65535}
    - {of: healthz-port read-only-port, min: 0, max: 65535}
    - {of: image-gc-high-threshold image-gc-low-threshold, min: 0, max: 100}
    - {of: event-burst event-qps kube-api-burst kube-api-qps max-pods max-open-files pods-per-core registry-burst registry-qps, min: 0}
    - {of: imageMaximumGCAge, min: 0}
    - {of: node-status-max-images, min: -1}
    - {of: sync-frequency runtime-request-timeout nodeLeaseDurationSeconds, above: 0}
    - {of: containerLogMaxWorkers maxParallelImagePulls, min: 1}
    - {of: container-log-max-files, min: 2}
    - {of: container-log-max-size, type: quantity, warning: true}
    - {of: containerLogMonitorInterval, min: 3}
    - {of: iptablesDropBit iptablesMasqueradeBit, min: 0, max: 31}
    - {of: memoryThrottlingFactor, above: 0, max: 1}
    - {of: cpu-cfs-quota-period, min: 0.001, max: 1}
    - {of: shutdownGracePeriod shutdownGracePeriodCriticalPods, min: 1}
    - {of: crashLoopBackOff.maxContainerRestartPeriod, min: 1, max: 300}
    - {of: tracing.samplingRatePerMillion, min: 0, max: 1000000}
    - {of: userNamespaces.idsPerPod, min: 65536}
    - {of: authorization-mode, one-of: AlwaysAllow Webhook, filled: true}
    - {of: cgroup-driver, one-of: cgroupfs systemd, warning: true}
    - {of: cloud-provider, one-of: external, since: "1.31", means: "`external`, since no provider is built in any more"}
    - {of: cluster-dns node-ip, type: ip, warning: true}
    - {of: configMapAndSecretChangeDetectionStrategy, one-of: Get Cache Watch}
    - {of: cpu-manager-policy, one-of: none static, filled: true}
    - {of: memory-manager-policy, one-of: None Static, filled: true}
    - {of: memoryReservationPolicy, one-of: None TieredReservation}
    - {of: topology-manager-policy, one-of: none best-effort restricted single-numa-node, filled: true}
    - {of: topology-manager-scope, one-of: container pod, filled: true}
    - {of: hairpin-mode, one-of: promiscuous-bridge hairpin-veth none, filled: true}
    - {of: imagePullCredentialsVerificationPolicy, one-of: NeverVerify NeverVerifyPreloadedImages NeverVerifyAllowlistedImages AlwaysVerify}
    - {of: memorySwap.swapBehavior, one-of: LimitedSwap UnlimitedSwap, until: "1.29"}
    - {of: memorySwap.swapBehavior, one-of: LimitedSwap NoSwap, since: "1.30"}
    - {of: enforce-node-allocatable, one-of: pods kube-reserved system-reserved none, until: "1.31"}
    - {of: enforce-node-allocatable, one-of: pods kube-reserved system-reserved kube-reserved-compressible system-reserved-compressible none, unique: true, since: "1.32"}
    - {of: kube-reserved system-reserved, keys: true, one-of: cpu memory ephemeral-storage pid}
    - {of: kube-reserved system-reserved, type: quantity, min: 0, means: a quantity such as 100m or 1Gi that is not negative}
    - {of: qos-reserved, keys: true, one-of: memory}
    - {of: qos-reserved, pattern: '(\d\d?|100)%', means: a percentage}
    - of: eviction-hard eviction-soft eviction-soft-grace-period eviction-minimum-reclaim
      keys: true
      one-of: >-
        memory.available allocatableMemory.available nodefs.available nodefs.inodesFree imagefs.available
        imagefs.inodesFree containerfs.available containerfs.inodesFree pid.available
    - {of: eviction-hard eviction-soft, type: quantity, pattern: '(\d?\d?(\.\d*)?|100(\.0*)?)%', above: 0, means: a percentage or a positive quantity such as 100Mi}
    - {of: eviction-minimum-reclaim, type: quantity, pattern: '[\d.]+%', min: 0, means: a percentage or a quantity such as 100Mi}
    - {of: eviction-soft-grace-period, type: duration}
    - {of: reserved-memory, pattern: '\d+:[^=]+=.+', means: "written node:type=quantity"}
    - {of: manifest-url-header, pattern: '.+:.*', means: "written name:value"}
    - {of: podLogsDir, pattern: '/|(/\.*[^/.][^/]*)+', means: an absolute path with no `..` and no final slash}
    - {of: reserved-cpus, pattern: '\d+(-\d+)?(,\d+(-\d+)?)*', means: "a list of CPUs such as 0-1,4"}
    - {of: node-ip, dual-stack: true, when: "`node-ip` | reject('overlapping', ['0.0.0.0/0', '::/0']) | list == []"}
    - of: node-labels
      keys: true
      pattern: &name '([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?'
      means: &name-means a name such as example.com/tier
    - of: node-labels
      pattern: &value '([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?'
      means: &value-means up to 63 letters and digits, with `-`, `_` or `.` between them
    - of: node-labels
      keys: true
      never: '([^/]*\.)?(kubernetes|k8s)\.io/.*'
      pattern: '([^/]*\.)?(kubelet|node)\.kubernetes\.io/.*'
      one-of: >-
        kubernetes.io/hostname kubernetes.io/arch kubernetes.io/os beta.kubernetes.io/arch beta.kubernetes.io/os
        beta.kubernetes.io/instance-type topology.kubernetes.io/region topology.kubernetes.io/zone
        failure-domain.beta.kubernetes.io/region failure-domain.beta.kubernetes.io/zone
      means: a label that a kubelet may give itself, which most under kubernetes.io and k8s.io are not
    - {of: register-with-taints, unique: true}
    - {of: register-with-taints.*.key, pattern: *name, means: *name-means}
    - {of: register-with-taints.*.value, pattern: *value, means: *value-means}
    - {of: register-with-taints.*.effect, one-of: NoSchedule PreferNoSchedule NoExecute}
    relations:
    - holds: "`image-gc-low-threshold` < `image-gc-high-threshold`"
      says: "`image-gc-low-threshold` must be below `image-gc-high-threshold`"
    - holds: not `imageMaximumGCAge` or `imageMaximumGCAge` > `minimum-image-ttl-duration`
      says: "`imageMaximumGCAge` must be longer than `minimum-image-ttl-duration`"
    - holds: not `imageMaximumGCAge` or `feature-gates.ImageMaximumGCAge`
      says: "`imageMaximumGCAge` needs the feature gate ImageMaximumGCAge"
    - holds: "`eviction-soft` | reject('in', `eviction-soft-grace-period`) | list == []"
      says: each signal of `eviction-soft` needs one in `eviction-soft-grace-period`
    - holds: "`enforce-node-allocatable` | select('in', ['kube-reserved', 'kube-reserved-compressible']) | list == [] or `kube-reserved-cgroup`"
      says: enforcing kube-reserved needs `kube-reserved-cgroup`
    - holds: "`enforce-node-allocatable` | select('in', ['system-reserved', 'system-reserved-compressible']) | list == [] or `system-reserved-cgroup`"
      says: enforcing system-reserved needs `system-reserved-cgroup`
    - holds: "'none' not in `enforce-node-allocatable` or `enforce-node-allocatable` | length == 1"
      says: "`enforce-node-allocatable` cannot have anything beside none"
    - holds: "`cgroups-per-qos` or `enforce-node-allocatable` in [[], ['none']]"
      says: without `cgroups-per-qos`, `enforce-node-allocatable` must be empty
    - holds: not `system-cgroups` or `cgroup-root`
      says: "`system-cgroups` needs `cgroup-root`"
    - holds: not (`reserved-cpus` and (`kube-reserved-cgroup` or `system-reserved-cgroup`))
      says: "`reserved-cpus` excludes `kube-reserved-cgroup` and `system-reserved-cgroup`"
    - holds: "`cpu-manager-policy` != 'static' or `reserved-cpus` or 'cpu' in `kube-reserved` or 'cpu' in `system-reserved`"
      says: the static CPU policy needs `reserved-cpus`, or CPU in `kube-reserved` or `system-reserved`
    - holds: not `cpu-manager-policy-options` or `cpu-manager-policy` == 'static'
      says: "`cpu-manager-policy-options` needs the static CPU policy"
    - holds: "`memory-manager-policy` != 'Static' or `reserved-memory`"
      says: the Static memory policy needs `reserved-memory`
    - holds: "`cpu-cfs-quota-period` == 0.1 or `feature-gates.CustomCPUCFSQuotaPeriod`"
      says: "`cpu-cfs-quota-period` needs the feature gate CustomCPUCFSQuotaPeriod"
    - holds: "`shutdownGracePeriodCriticalPods` <= `shutdownGracePeriod`"
      says: "`shutdownGracePeriodCriticalPods` cannot be longer than `shutdownGracePeriod`"
    - holds: not `shutdownGracePeriod` or `feature-gates.GracefulNodeShutdown`
      says: "`shutdownGracePeriod` needs the feature gate GracefulNodeShutdown"
    - holds: not (`shutdownGracePeriod` and `shutdownGracePeriodByPodPriority`)
      says: "`shutdownGracePeriod` and `shutdownGracePeriodByPodPriority` exclude each other"
    - holds: "`maxParallelImagePulls` < 2 or not (`serialize-image-pulls?` and `serialize-image-pulls`)"
      says: "`maxParallelImagePulls` above 1 needs `serialize-image-pulls` to be false"
    - holds: not `rotate-server-certificates` or `feature-gates.RotateKubeletServerCertificate`
      says: "`rotate-server-certificates` needs the feature gate RotateKubeletServerCertificate"
    - holds: not `enableSystemLogQuery` or `enableSystemLogHandler` and `feature-gates.NodeLogQuery`
      says: "`enableSystemLogQuery` needs `enableSystemLogHandler` and the feature gate NodeLogQuery"
    - holds: not `crashLoopBackOff.maxContainerRestartPeriod?` or `feature-gates.KubeletCrashLoopBackOffMax`
      says: "`crashLoopBackOff.maxContainerRestartPeriod` needs the feature gate KubeletCrashLoopBackOffMax"
    - holds: not (`imagePullCredentialsVerificationPolicy` or `preloadedImagesVerificationAllowlist`) or `feature-gates.KubeletEnsureSecretPulledImages`
      says: verifying the credentials of pulled images needs the feature gate KubeletEnsureSecretPulledImages
    - holds: "`userNamespaces.idsPerPod` % 65536 == 0"
      says: "`userNamespaces.idsPerPod` must be a multiple of 65536"
    - holds: not `showHiddenMetricsForVersion` or `showHiddenMetricsForVersion` == '1.' ~ (minor - 1)
      says: "`showHiddenMetricsForVersion` can only be the minor version before this one"
    - holds: not `exit-on-lock-contention` or `lock-file`
      says: "`exit-on-lock-contention` needs `lock-file`"
    - holds: "`authorization-mode` != 'AlwaysAllow'"
      unless: not `enable-server`
      says: "`authorization-mode` is AlwaysAllow, so whoever the kubelet lets in may run commands in any of its Pods"
      help: set it to Webhook
      rule: open-access
    - holds: not `anonymous-auth`
      unless: not `enable-server`
      says: "`anonymous-auth` lets in requests that have no credentials"
      help: set it to false
      rule: open-access
    - holds: not `read-only-port`
      says: "`read-only-port` shows the node's Pods, with their environments, to anyone who reaches it"
      help: set it to 0
      rule: open-access

  kube-proxy:
    skew: {from: kube-apiserver, behind: 3}
    former: >-
      add-dir-header alsologtostderr log-backtrace-at log-dir log-file log-file-max-size logtostderr skip-headers
      skip-log-headers stderrthreshold udp-timeout
    advice:
      userspace: the userspace mode is gone; use iptables or nftables
    comma-separated: cluster-cidr
    config:
      flag: config
      api-version: kubeproxy.config.k8s.io/v1alpha1
      kind: KubeProxyConfiguration
      flags-win: hostname-override log-flush-frequency logging-format v vmodule
      fields:
        bind-address: bindAddress
        bind-address-hard-fail: bindAddressHardFail
        cluster-cidr: clusterCIDR
        config-sync-period: configSyncPeriod
        conntrack-max-per-core: conntrack.maxPerCore
        conntrack-min: conntrack.min
        conntrack-tcp-be-liberal: conntrack.tcpBeLiberal
        conntrack-tcp-timeout-close-wait: conntrack.tcpCloseWaitTimeout
        conntrack-tcp-timeout-established: conntrack.tcpEstablishedTimeout
        conntrack-udp-timeout: conntrack.udpTimeout
        conntrack-udp-timeout-stream: conntrack.udpStreamTimeout
        detect-local-mode: detectLocalMode
        feature-gates: featureGates
        healthz-bind-address: healthzBindAddress
        hostname-override: hostnameOverride
        iptables-localhost-nodeports: iptables.localhostNodePorts
        iptables-masquerade-bit: iptables.masqueradeBit
        iptables-min-sync-period: iptables.minSyncPeriod
        iptables-sync-period: iptables.syncPeriod
        ipvs-exclude-cidrs: ipvs.excludeCIDRs
        ipvs-min-sync-period: ipvs.minSyncPeriod
        ipvs-scheduler: ipvs.scheduler
        ipvs-strict-arp: ipvs.strictARP
        ipvs-sync-period: ipvs.syncPeriod
        ipvs-tcp-timeout: ipvs.tcpTimeout
        ipvs-tcpfin-timeout: ipvs.tcpFinTimeout
        ipvs-udp-timeout: ipvs.udpTimeout
        kube-api-burst: clientConnection.burst
        kube-api-content-type: clientConnection.contentType
        kube-api-qps: clientConnection.qps
        kubeconfig: clientConnection.kubeconfig
        log-flush-frequency: logging.flushFrequency
        logging-format: logging.format
        masquerade-all: iptables.masqueradeAll
        metrics-bind-address: metricsBindAddress
        nodeport-addresses: nodePortAddresses
        oom-score-adj: oomScoreAdj
        pod-bridge-interface: detectLocal.bridgeInterface
        pod-interface-name-prefix: detectLocal.interfaceNamePrefix
        profiling: enableProfiling
        proxy-mode: mode
        proxy-port-range: portRange
        show-hidden-metrics-for-version: showHiddenMetricsForVersion
        v: logging.verbosity
        vmodule: logging.vmodule
      defaults: {nftables.minSyncPeriod: 1s, nftables.syncPeriod: 30s}
    values:
    - {of: proxy-mode, one-of: iptables ipvs nftables}
    - {of: bind-address, type: ip}
    - {of: healthz-bind-address metrics-bind-address, type: ip-port}
    - {of: healthz-bind-address metrics-bind-address, pattern: '.+:\d+', when: "not `config?`", means: an IP address with a port}
    - {of: cluster-cidr, type: cidr, dual-stack: true}
    - {of: nodeport-addresses, type: cidr, until: "1.30"}
    - {of: nodeport-addresses, type: cidr, one-of: primary, since: "1.31", until: "1.36"}
    - {of: nodeport-addresses, type: cidr, one-of: primary localhost all, since: "1.37"}
    - {of: detect-local-mode, one-of: ClusterCIDR NodeCIDR BridgeInterface InterfaceNamePrefix}
    - {of: kube-api-burst conntrack-max-per-core conntrack-min conntrack-tcp-timeout-close-wait, min: 0}
    - {of: conntrack-tcp-timeout-established conntrack-udp-timeout conntrack-udp-timeout-stream, min: 0}
    - {of: config-sync-period, above: 0}
    - {of: iptables-masquerade-bit, min: 0, max: 31}
    - {of: iptables-sync-period, above: 0, when: "`proxy-mode` in ['', 'iptables']"}
    - {of: iptables-min-sync-period, min: 0, when: "`proxy-mode` in ['', 'iptables']"}
    - {of: ipvs-sync-period, above: 0, when: "`proxy-mode` == 'ipvs'"}
    - {of: ipvs-min-sync-period ipvs-tcp-timeout ipvs-tcpfin-timeout ipvs-udp-timeout, min: 0, when: "`proxy-mode` == 'ipvs'"}
    - {of: ipvs-scheduler, one-of: rr wrr lc wlc lblc lblcr dh sh sed nq mh fo ovf twos, warning: true}
    - {of: ipvs-exclude-cidrs, type: cidr, when: "`proxy-mode` == 'ipvs'"}
    - {of: nftables.masqueradeBit, min: 0, max: 31, when: "`proxy-mode` == 'nftables'"}
    relations:
    - holds: "`iptables-min-sync-period` <= `iptables-sync-period` or `proxy-mode` not in ['', 'iptables']"
      says: "`iptables-min-sync-period` cannot be longer than `iptables-sync-period`"
    - holds: "`ipvs-min-sync-period` <= `ipvs-sync-period` or `proxy-mode` != 'ipvs'"
      says: "`ipvs-min-sync-period` cannot be longer than `ipvs-sync-period`"
    - holds: "`nftables.minSyncPeriod` <= `nftables.syncPeriod` or `proxy-mode` != 'nftables'"
      says: "`nftables.minSyncPeriod` cannot be longer than `nftables.syncPeriod`"
    - holds: "`proxy-mode` != 'nftables' or `feature-gates.NFTablesProxyMode`"
      says: the nftables mode needs the feature gate NFTablesProxyMode
    - holds: "'primary' not in `nodeport-addresses` or `nodeport-addresses` | length == 1"
      says: "`nodeport-addresses` cannot have anything beside primary"
      until: "1.36"
    - holds: "`detect-local-mode` != 'BridgeInterface' or `pod-bridge-interface`"
      says: detecting local traffic by bridge needs `pod-bridge-interface`
    - holds: "`detect-local-mode` != 'InterfaceNamePrefix' or `pod-interface-name-prefix`"
      says: detecting local traffic by interface name needs `pod-interface-name-prefix`

  etcd:
    own-versions: true
    go-flags: true
    env-prefix: ETCD_
    config: {flag: config-file}
    advice:
      enable-v2: remove it; the v2 API is gone
      experimental-initial-corrupt-check: use the feature gate InitialCorruptCheck
      experimental-compact-hash-check-enabled: use the feature gate CompactHashCheck
      experimental-enable-lease-checkpoint: use the feature gate LeaseCheckpoint
      experimental-enable-lease-checkpoint-persist: use the feature gate LeaseCheckpointPersist
      experimental-stop-grpc-service-on-defrag: use the feature gate StopGRPCServiceOnDefrag
      experimental-txn-mode-write-with-shared-buffer: use the feature gate TxnModeWriteWithSharedBuffer
    comma-separated: cipher-suites initial-cluster
    values:
    - {of: heartbeat-interval, min: 1}
    - {of: election-timeout, min: 1, max: 50000}
    - {of: initial-cluster-state, one-of: new existing, filled: true}
    - {of: initial-cluster, pattern: '[^=]+=(https?|unixs?)://.+', means: members written name=URL}
    - {of: auto-compaction-mode, one-of: periodic revision}
    - {of: auto-compaction-retention, type: duration, pattern: '\d+', means: a number or a duration such as 30m}
    - {of: auth-token, pattern: "(simple|jwt)(,.*)?", means: "`simple`, or `jwt` with its options"}
    - {of: cipher-suites, pattern: 'TLS_(ECDHE_|RSA_|AES_|CHACHA20_)\w+', means: the names of Go's cipher suites}
    - {of: discovery-fallback, one-of: exit proxy}
    - {of: proxy, one-of: off readonly on}
    - {of: log-level, one-of: debug info warn error dpanic panic fatal, filled: true}
    - {of: logger, one-of: capnslog zap, filled: true, until: "3.4"}
    - {of: logger, one-of: zap, filled: true, since: "3.5"}
    - {of: log-format, one-of: json console}
    - {of: tls-min-version tls-max-version, one-of: TLS1.2 TLS1.3}
    - of: listen-client-urls listen-peer-urls listen-metrics-urls
      pattern: 'https?://(localhost|[\d.]+|\[.*\]):\d+|unixs?://.*'
      means: URLs with an IP address or localhost, since etcd binds to them
    relations:
    - holds: "`election-timeout` >= 5 * `heartbeat-interval`"
      says: "`election-timeout` must be at least five times `heartbeat-interval`"
    - holds: not `listen-client-urls?` or `advertise-client-urls?`
      says: "`listen-client-urls` needs `advertise-client-urls`"
      complete: true
    - holds: not `initial-cluster?` or `initial-cluster` | select('startingwith', `name` ~ '=') | list
      says: "`initial-cluster` has no member called as `name` says"
      complete: true
    - holds: "`tls-min-version` != 'TLS1.3' or not `cipher-suites`"
      says: "`cipher-suites` cannot be set when `tls-min-version` is TLS1.3"
    - holds: "`feature-gates.LeaseCheckpoint` or not `feature-gates.LeaseCheckpointPersist`"
      says: the feature gate LeaseCheckpointPersist needs LeaseCheckpoint
    - holds: >-
        `listen-client-urls` | select('startingwith', 'http://') | reject('startingwith', 'http://127.')
        | reject('startingwith', 'http://localhost:') | reject('startingwith', 'http://[::1]') | list == []
      says: "`listen-client-urls` serves plain HTTP, so whoever reaches it can read and change every Secret"
      help: use https with `client-cert-auth`, or listen on loopback only
      rule: open-access

  k3s-server:
    own-versions: true
    go-flags: true
    config: {flag: config, keys-are-flags: true}
    skew: {from: k3s-server, behind: 1, ahead: 1}
    embeds:
      etcd-arg: {program: etcd, version: "3.6"}
      kube-apiserver-arg: {program: kube-apiserver}
      kube-controller-arg: {program: kube-controller-manager}
      kube-controller-manager-arg: {program: kube-controller-manager}
      kube-proxy-arg: {program: kube-proxy}
      kube-scheduler-arg: {program: kube-scheduler}
      kubelet-arg: {program: kubelet}
    values:
    - &k3s-url {of: server, pattern: "https://.+", means: an https URL}
    - &k3s-label {of: node-label, pattern: "[^=:]+(=.*)?", means: "written key=value"}
    - &k3s-taint {of: node-taint, pattern: ".+:(NoSchedule|PreferNoSchedule|NoExecute)", means: "a taint such as key=value:NoSchedule"}
    - &k3s-addresses {of: node-ip node-external-ip cluster-dns, pattern: '[\da-fA-F.:, ]+', means: IP addresses}
    - {of: cluster-cidr service-cidr, pattern: '([\da-fA-F.:]+/\d+(, ?|$))+', means: ranges such as 10.42.0.0/16}
    - {of: https-listen-port supervisor-port advertise-port lb-server-port, min: 0, max: 65535}
    - {of: service-node-port-range, type: port-range}
    - {of: flannel-backend, one-of: none vxlan host-gw wireguard-native}
    - {of: egress-selector-mode, one-of: agent cluster pod disabled}

  k3s-agent:
    own-versions: true
    go-flags: true
    config: {flag: config, keys-are-flags: true}
    skew: {from: k3s-server, behind: 3}
    embeds:
      kube-proxy-arg: {program: kube-proxy}
      kubelet-arg: {program: kubelet}
    values: [*k3s-url, *k3s-label, *k3s-taint, *k3s-addresses]
