- name: the fixture itself
- name: no update
  ops: [/update]
  finds: [error missing-key shop.yml:1]
- name: a watch time with a unit
  ops: [/update/canary_watch_time = 30s]
  finds: [error invalid-value ops.yml:3]
- name: watch times the wrong way round, in a group
  ops: ["/instance_groups/0/update? = {update_watch_time: 5000-1000}"]
  finds: [error invalid-value ops.yml:3]
- name: every form of count and time
  ops: [/update/canaries = 25%, "/update/max_in_flight = '2'", /update/update_watch_time = 1000 - 2000]
- name: a count in words
  ops: [/update/max_in_flight = all]
  finds: [error invalid-value ops.yml:3]
- name: a misspelt strategy has a fix
  ops: ["/update/vm_strategy? = create-swap-delet"]
  finds: [error invalid-value ops.yml:3]
  says: ['"replacement":"create-swap-delete"']
- name: a value that only CredHub knows is not judged
  ops: [/update/canaries = ((/shared/canaries))]
- name: a variable without a value is reported once
  ops: [/update/canaries = ((canaries))]
  finds: [error undefined-variable ops.yml:3]
- name: keys left empty
  edit: [[shop.yml, "  vm_type: small\n", "  vm_type: small\n  env:\n"]]
  append: {shop.yml: "addons:"}
  finds: [error empty-key shop.yml:11, error empty-key shop.yml:27]
- name: a retired key
  ops: ["/instance_groups/0/persistent_disk_pool? = fast"]
  finds: [error retired-key ops.yml:2]
- name: versions left out
  ops: [/releases/0/version, /stemcells/0/version]
  finds: [error missing-key shop.yml:2, error missing-key shop.yml:3]
- name: an instance in an unknown state
  ops: ["/instance_groups/0/instance_states? = {0: stoped}"]
  finds: [error invalid-value ops.yml:3]
- name: a migration from a group that is still there
  ops: ["/instance_groups/0/migrated_from? = [{name: db}]"]
  finds: [error migrated-from ops.yml:3]
- name: a link for what a certificate cannot take from one
  ops: ["/variables/name=tls/consumes? = {organization: {from: db, link_type: db}}"]
  finds: [error variable-link ops.yml:3]
- name: a misspelt key of a subnet
  edit: [[cloud.yml, "az: z1, range", "reserve: [10.0.0.2], az: z1, range"]]
  finds: [error unknown-key cloud.yml:7]
  says: ['"replacement":"reserved"']
- name: reserved addresses one level too high
  edit: [[cloud.yml, "  subnets:", "  reserved: [10.0.0.2]\n  subnets:"]]
  finds: [error unknown-key cloud.yml:6]
- name: a key of a cloud config that is like no other
  append: {cloud.yml: "owner: platform"}
  finds: [warning unknown-key cloud.yml:9]
- name: no gateway
  edit: [[cloud.yml, ", gateway: 10.0.0.1", ""]]
  finds: [error missing-key cloud.yml:7]
- name: the gateway among the static addresses
  edit: [[cloud.yml, "az: z1, range", "static: [10.0.0.1-10.0.0.9], az: z1, range"]]
  finds: [error network cloud.yml:7]
- name: a static block that only overlaps a reserved address, which a director takes
  edit: [[cloud.yml, "az: z1, range", "static: [10.0.0.64/28], reserved: [10.0.0.65], az: z1, range"]]
- name: no compilation, which another config may have
  edit: [[cloud.yml, "compilation:", "# compilation:"]]
- name: compilation with an unknown VM type
  edit: [[cloud.yml, "vm_type: small", "vm_type: smal"]]
  finds: [error unknown-reference cloud.yml:8]
- name: compilation without the zone that its network needs
  edit: [[cloud.yml, "workers: 1, az: z1", "workers: 1"]]
  finds: [error cloud-config cloud.yml:8]
- name: a runtime config at latest
  write: {runtime.yml: "releases: [{name: shop, version: 1.latest}]"}
  args: [--runtime-config, runtime.yml]
  finds: [error runtime-config runtime.yml:1]
- name: another version in a runtime config whose addon applies
  write:
    runtime.yml: |
      releases: [{name: shop, version: '2'}]
      addons: [{name: a, jobs: [{name: extra, release: shop}]}]
  args: [--runtime-config, runtime.yml]
  finds: [error runtime-config runtime.yml:1]
- name: another version in a runtime config whose addon does not apply
  write:
    runtime.yml: |
      releases: [{name: shop, version: '2'}]
      addons: [{name: a, jobs: [{name: extra, release: shop}], include: {deployments: [other]}}]
  args: [--runtime-config, runtime.yml]
- name: a property with nothing under it
  append: {web/spec: "  bare:"}
  finds: [error job-spec web/spec:12]
- name: a time in a spec, but not one in quotes
  append: {web/spec: "  since: {example: 2020-01-01T10:00:00Z}\n  until: {default: '2020-01-01'}"}
  finds: [error job-spec web/spec:12]
- name: none of it binds native jobs
  write: {db/spec: "name: db\ntemplates: {ca.j2: config/ca.crt}\nprovides: [{name: db, type: db}]\nproperties: {ca: {}}", db/ca.j2: "{{ p('ca') }}"}
  ops: [/update, /releases/0/version]
- name: an unused network whose name DNS cannot take
  edit: [[cloud.yml, "networks:\n", "networks:\n- {name: _public, type: vip}\n"]]
  finds: [error network cloud.yml:5]
- name: the addresses of a vip network, not as a list
  edit: [[cloud.yml, "networks:\n", "networks:\n- {name: public, type: vip, subnets: [{static: 192.0.2.1}]}\n"]]
  finds: [error wrong-type cloud.yml:5]
- name: no stemcells, in a manifest that has no group to need one
  ops: ["/instance_groups = []", /variables, "/stemcells = []"]
  finds: [error missing-key shop.yml:1]
