# Makes the API server verify kubelets. Each asks for a serving certificate, which an administrator must
# approve with `kubectl certificate approve` before logs and exec work on that node.
- type: replace
  path: /instance_groups/name=worker/jobs/name=kubelet/properties/kubelet-configuration/serverTLSBootstrap?
  value: true
- type: replace
  path: /instance_groups/name=control-plane/jobs/name=kube-apiserver/properties/k8s-args/kubelet-certificate-authority?
  value: ((jobsmith_root))/jobs/kube-apiserver/config/ca.pem
