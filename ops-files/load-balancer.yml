# Sends workers and the administrator to a load balancer, which must pass TLS through to port 6443.
# Variables: api_host (its name or IPv4 address, with no port).
# If the vars store has kube_apiserver already, run `jobsmith certs renew kube_apiserver`.
- type: replace
  path: /instance_groups/name=control-plane/jobs/name=kube-apiserver/properties/url?
  value: https://((api_host)):6443
- type: replace
  path: /variables/name=kube_apiserver/options/alternative_names/-
  value: ((api_host))
