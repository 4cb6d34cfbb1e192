# Holds Pods outside kube-system to the baseline security standard, and warns of what is not restricted.
- type: replace
  path: /instance_groups/name=control-plane/jobs/name=kube-apiserver/properties/admission-configuration?
  value:
    apiVersion: apiserver.config.k8s.io/v1
    kind: AdmissionConfiguration
    plugins:
    - name: PodSecurity
      configuration:
        apiVersion: pod-security.admission.config.k8s.io/v1
        kind: PodSecurityConfiguration
        defaults: {enforce: baseline, warn: restricted}
        exemptions: {namespaces: [kube-system]}
