# From the source, release notes and reference pages of Kubernetes 1.35 (Apache-2.0), not from a program.
format: 1
component: kube-controller-manager
version: '1.35'
from-references: true
based-on: '1.34'
flags:
  concurrent-device-taint-eviction-syncs: int32 = 8
  controller-shutdown-timeout: duration = 10s
  min-compatibility-version: list
