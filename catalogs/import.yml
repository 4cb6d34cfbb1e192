# How `jobsmith flags import` questions each program. `refused` must make it exit before it starts.
format: 1
programs:
  kube-apiserver:
    refused: --secure-port=-1 --cert-dir=.
    listed: admission-control tls-cipher-suites tls-min-version
    types: >-
      v1.Policy v1.EncryptionConfiguration v1.AdmissionConfiguration v1.PodSecurityConfiguration
      v1alpha1.AuthenticationConfiguration v1alpha1.AuthorizationConfiguration
  kube-controller-manager:
    refused: --secure-port=-1 --cert-dir=.
    listed: controllers tls-cipher-suites tls-min-version
  kube-scheduler:
    refused: --secure-port=-1 --cert-dir=.
    listed: tls-cipher-suites tls-min-version
    types: >-
      v1.KubeSchedulerConfiguration v1.DefaultPreemptionArgs v1.DynamicResourcesArgs v1.InterPodAffinityArgs
      v1.NodeAffinityArgs v1.NodeResourcesBalancedAllocationArgs v1.NodeResourcesFitArgs
      v1.PodTopologySpreadArgs v1.VolumeBindingArgs
  kubelet:
    refused: --config=no-such-file
    listed: tls-cipher-suites tls-min-version
    types: v1beta1.KubeletConfiguration
  kube-proxy:
    refused: --proxy-mode=no-such-mode
    types: v1alpha1.KubeProxyConfiguration
  etcd:
    untyped-help: true
    hidden: >-
      config-file version log-output client-cert-file client-key-file peer-client-cert-file peer-client-key-file
      unsafe-no-fsync enable-grpc-gateway backend-bbolt-freelist-type cluster-active-size cluster-remove-delay
      cluster-sync-interval config force max-result-buffer max-retry-attempts peer-heartbeat-interval
      peer-election-timeout retry-interval snapshot v vv
  kubeadm:
    version: version --output=short
    types-only: true
    types: v1.Pod v1.Deployment
