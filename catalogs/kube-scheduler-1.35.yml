# From the source, release notes and reference pages of Kubernetes 1.35 (Apache-2.0), not from a program.
format: 1
component: kube-scheduler
version: '1.35'
from-references: true
based-on: '1.34'
flags:
  min-compatibility-version: list
types:
  DynamicResourcesArgs:
    bindingTimeout: optional duration
