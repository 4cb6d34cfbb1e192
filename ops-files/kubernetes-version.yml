# Sets the version of Kubernetes, which decides every job's flags and image.
# Variables: kubernetes_version (such as 1.34.3).
- type: replace
  path: /instance_groups/name=control-plane/jobs/name=kube-apiserver/properties/kubernetes-version?
  value: ((kubernetes_version))
