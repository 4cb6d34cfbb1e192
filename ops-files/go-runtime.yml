# Tunes the Go runtime of the API server, the program that uses the most memory. Any job takes the same.
# Variables: gomaxprocs, gogc, gomemlimit.
- type: replace
  path: /instance_groups/name=control-plane/jobs/name=kube-apiserver/properties/extra-env?/GOMAXPROCS
  value: ((gomaxprocs))
- type: replace
  path: /instance_groups/name=control-plane/jobs/name=kube-apiserver/properties/extra-env?/GOGC
  value: ((gogc))
- type: replace
  path: /instance_groups/name=control-plane/jobs/name=kube-apiserver/properties/extra-env?/GOMEMLIMIT
  value: ((gomemlimit))
