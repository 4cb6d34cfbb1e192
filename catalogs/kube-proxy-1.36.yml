# From the source, release notes and reference pages of Kubernetes 1.36 (Apache-2.0), not from a program.
format: 1
component: kube-proxy
version: '1.36'
from-references: true
based-on: '1.35'
