# Sets the address ranges of services and Pods.
# Variables: service_cidr, kubernetes_service_ip (its first address), cluster_dns_ip (another in it), pod_cidr.
# If the vars store has kube_apiserver already, run `jobsmith certs renew kube_apiserver`.
- type: replace
  path: /instance_groups/name=control-plane/jobs/name=kube-apiserver/properties/k8s-args/service-cluster-ip-range
  value: ((service_cidr))
- type: replace
  path: /instance_groups/name=control-plane/jobs/name=kube-controller-manager/properties/k8s-args/service-cluster-ip-range
  value: ((service_cidr))
- type: replace
  path: /instance_groups/name=control-plane/jobs/name=kube-controller-manager/properties/k8s-args/cluster-cidr
  value: ((pod_cidr))
- type: replace
  path: /instance_groups/name=worker/jobs/name=kube-proxy/properties/kube-proxy-configuration/clusterCIDR
  value: ((pod_cidr))
- type: replace
  path: /instance_groups/name=worker/jobs/name=kubelet/properties/kubelet-configuration/clusterDNS
  value: [((cluster_dns_ip))]
- type: replace
  path: /variables/name=kube_apiserver/options/alternative_names/-
  value: ((kubernetes_service_ip))
