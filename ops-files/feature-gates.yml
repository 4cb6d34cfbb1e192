# Sets the same feature gates on every Kubernetes program.
# Variables: feature_gates (a map of names to true or false).
- type: replace
  path: /instance_groups/name=control-plane/jobs/name=kube-apiserver/properties/k8s-args/feature-gates?
  value: ((feature_gates))
- type: replace
  path: /instance_groups/name=control-plane/jobs/name=kube-controller-manager/properties/k8s-args/feature-gates?
  value: ((feature_gates))
- type: replace
  path: /instance_groups/name=control-plane/jobs/name=kube-scheduler/properties/k8s-args/feature-gates?
  value: ((feature_gates))
- type: replace
  path: /instance_groups/name=worker/jobs/name=kubelet/properties/kubelet-configuration/featureGates?
  value: ((feature_gates))
- type: replace
  path: /instance_groups/name=worker/jobs/name=kube-proxy/properties/kube-proxy-configuration/featureGates?
  value: ((feature_gates))
