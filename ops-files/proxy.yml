# Sends the cluster's outgoing requests through an HTTP proxy. The container runtime needs its own setting.
# Variables: proxy_url, no_proxy (it must cover the hosts, the services and the Pods).
- type: replace
  path: /instance_groups/name=control-plane/jobs/name=kube-apiserver/properties/extra-env?/HTTP_PROXY
  value: ((proxy_url))
- type: replace
  path: /instance_groups/name=control-plane/jobs/name=kube-apiserver/properties/extra-env?/HTTPS_PROXY
  value: ((proxy_url))
- type: replace
  path: /instance_groups/name=control-plane/jobs/name=kube-apiserver/properties/extra-env?/NO_PROXY
  value: ((no_proxy))
- type: replace
  path: /instance_groups/name=control-plane/jobs/name=kube-controller-manager/properties/extra-env?/HTTP_PROXY
  value: ((proxy_url))
- type: replace
  path: /instance_groups/name=control-plane/jobs/name=kube-controller-manager/properties/extra-env?/HTTPS_PROXY
  value: ((proxy_url))
- type: replace
  path: /instance_groups/name=control-plane/jobs/name=kube-controller-manager/properties/extra-env?/NO_PROXY
  value: ((no_proxy))
- type: replace
  path: /instance_groups/name=worker/jobs/name=kubelet/properties/extra-env?/HTTP_PROXY
  value: ((proxy_url))
- type: replace
  path: /instance_groups/name=worker/jobs/name=kubelet/properties/extra-env?/HTTPS_PROXY
  value: ((proxy_url))
- type: replace
  path: /instance_groups/name=worker/jobs/name=kubelet/properties/extra-env?/NO_PROXY
  value: ((no_proxy))
