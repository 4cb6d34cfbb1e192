# Accepts ID tokens from an OpenID Connect provider. Users and groups get the prefix `oidc:`.
# Variables: oidc_issuer_url, oidc_client_id.
- type: replace
  path: /instance_groups/name=control-plane/jobs/name=kube-apiserver/properties/authentication-configuration?
  value:
    apiVersion: apiserver.config.k8s.io/v1
    kind: AuthenticationConfiguration
    jwt:
    - issuer:
        url: ((oidc_issuer_url))
        audiences: [((oidc_client_id))]
      claimMappings:
        username: {claim: sub, prefix: "oidc:"}
        groups: {claim: groups, prefix: "oidc:"}
