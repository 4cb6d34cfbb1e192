job: cloud-provider
templates: ['*']

tests:
- name: settings are INI, with quotes and backslashes escaped
  properties:
    cloud-provider: {type: vsphere}
    cloud-config:
      Global: {user: 'EXAMPLE\kubernetes', password: 'a"b;c', port: 443}
      VirtualCenter "10.0.0.1": {datacenters: dc1}
  expect:
  - file: config/cloud-config
    equals: |
      [Global]
      password = "a\"b;c"
      port = 443
      user = "EXAMPLE\\kubernetes"

      [VirtualCenter "10.0.0.1"]
      datacenters = "dc1"

- name: a list repeats its setting
  properties:
    cloud-provider: {type: gce}
    cloud-config: {Global: {node-tags: [a, b]}}
  expect:
  - {file: config/cloud-config, contains: "node-tags = \"a\"\nnode-tags = \"b\"\n"}

- name: a nested value is an error in INI
  properties:
    cloud-provider: {type: openstack}
    cloud-config: {Global: {auth: {user: me}}}
  expect:
  - error: INI cannot hold a nested value

- name: Azure's settings are YAML, and may nest
  properties:
    cloud-provider: {type: azure}
    cloud-config: &azure {aadClientSecret: 'a"b\c: #d', tagsMap: {team: "007"}}
  expect:
  - {file: config/cloud-config, equals: *azure}

- name: it needs a type
  expect:
  - error: property `cloud-provider.type`
