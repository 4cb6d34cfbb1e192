name: shop
releases: [{name: shop, version: '1'}]
stemcells: [{alias: default, os: ubuntu-noble, version: latest}]
update: {canaries: 1, max_in_flight: 1, canary_watch_time: 1000, update_watch_time: 1000}
instance_groups:
- name: web
  instances: 1
  azs: [z1]
  networks: [{name: default}]
  vm_type: small
  stemcell: default
  jobs:
  - name: web
    release: shop
    properties:
      region: north
      password: ((password))
      certificate: ((tls.certificate))
variables:
- {name: password, type: password}
- {name: tls, type: certificate, options: {is_ca: true, common_name: shop, duration: 36500, key_length: 2048}}
