# From the source, release notes and reference pages of Kubernetes 1.37 (Apache-2.0), not from a program.
format: 1
component: kubelet
version: '1.37'
from-references: true
based-on: '1.36'
removed:
  flags: >-
    application-metrics-count-limit boot-id-file container-hints containerd containerd-namespace enable-load-reader
    event-storage-age-limit event-storage-event-limit global-housekeeping-interval log-cadvisor-usage machine-id-file
    storage-driver-buffer-duration storage-driver-db storage-driver-host storage-driver-password storage-driver-secure
    storage-driver-table storage-driver-user
types:
  KubeletConfiguration:
    defaultPodSysctls: map string
