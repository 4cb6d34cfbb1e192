# From the source, release notes and reference pages of Kubernetes 1.37 (Apache-2.0), not from a program.
format: 1
component: kube-scheduler
version: '1.37'
from-references: true
based-on: '1.36'
types:
  Plugins:
    podGroupPostFilter: PluginSet
