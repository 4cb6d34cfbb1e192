# From the source, release notes and reference pages of Kubernetes 1.37 (Apache-2.0), not from a program.
format: 1
component: kube-controller-manager
version: '1.37'
from-references: true
based-on: '1.36'
removed:
  flags: concurrent-service-syncs
flags:
  concurrent-disruption-syncs: int32 = 1
values:
  controllers: >-
    bootstrap-signer-controller certificatesigningrequest-approving-controller
    certificatesigningrequest-cleaner-controller certificatesigningrequest-signing-controller
    clusterrole-aggregation-controller cronjob-controller daemonset-controller deployment-controller
    device-taint-eviction-controller disruption-controller endpoints-controller endpointslice-controller
    endpointslice-mirroring-controller ephemeral-volume-controller garbage-collector-controller
    horizontal-pod-autoscaler-controller job-controller kube-apiserver-serving-clustertrustbundle-publisher-controller
    legacy-serviceaccount-token-cleaner-controller namespace-controller node-ipam-controller node-lifecycle-controller
    persistentvolume-attach-detach-controller persistentvolume-binder-controller persistentvolume-expander-controller
    persistentvolume-protection-controller persistentvolumeclaim-protection-controller
    pod-garbage-collector-controller podcertificaterequest-cleaner-controller podgroup-protection-controller
    replicaset-controller replicationcontroller-controller resourceclaim-controller
    resourcepoolstatusrequest-controller resourcequota-controller root-ca-certificate-publisher-controller
    selinux-warning-controller service-cidr-controller serviceaccount-controller serviceaccount-token-controller
    statefulset-controller storage-version-migrator-controller storageversion-garbage-collector-controller
    taint-eviction-controller token-cleaner-controller ttl-after-finished-controller ttl-controller
    validatingadmissionpolicy-status-controller volumeattributesclass-protection-controller
