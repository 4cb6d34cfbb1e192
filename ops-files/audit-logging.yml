# Logs who did what to <root>/sys/log/kube-apiserver/audit.log. It records no request's body.
- type: replace
  path: /instance_groups/name=control-plane/jobs/name=kube-apiserver/properties/audit-policy?
  value:
    apiVersion: audit.k8s.io/v1
    kind: Policy
    omitStages: [RequestReceived]
    rules:
    - level: None
      nonResourceURLs: [/healthz*, /livez*, /readyz*, /version]
    - level: None
      userGroups: ["system:nodes"]
      resources: [{group: coordination.k8s.io, resources: [leases]}]
    - level: None
      users: ["system:kube-controller-manager", "system:kube-scheduler"]
      resources: [{group: coordination.k8s.io, resources: [leases]}]
    - level: Metadata
- type: replace
  path: /instance_groups/name=control-plane/jobs/name=kube-apiserver/properties/k8s-args/audit-log-path?
  value: ((jobsmith_root))/sys/log/kube-apiserver/audit.log
- type: replace
  path: /instance_groups/name=control-plane/jobs/name=kube-apiserver/properties/k8s-args/audit-log-maxage?
  value: 30
- type: replace
  path: /instance_groups/name=control-plane/jobs/name=kube-apiserver/properties/k8s-args/audit-log-maxbackup?
  value: 10
- type: replace
  path: /instance_groups/name=control-plane/jobs/name=kube-apiserver/properties/k8s-args/audit-log-maxsize?
  value: 100
