# Encrypts Secrets in etcd. Those written before stay readable, and are encrypted when next written.
- type: replace
  path: /instance_groups/name=control-plane/jobs/name=kube-apiserver/properties/encryption-configuration?
  value:
    apiVersion: apiserver.config.k8s.io/v1
    kind: EncryptionConfiguration
    resources:
    - resources: [secrets]
      providers:
      - secretbox:
          keys:
          - name: key1
            secret: ((encryption_key))=
      - identity: {}
# With `=` after them, 43 letters and digits are the base64 of a 32-byte key.
- type: replace
  path: /variables/-
  value: {name: encryption_key, type: password, options: {length: 43}}
