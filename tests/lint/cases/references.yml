- name: an addon for a misspelt group
  ops: ["/addons? = [{name: a, jobs: [{name: extra, release: shop}], include: {instance_groups: [wbe]}}]"]
  finds: [warning dead-filter ops.yml:3]
  says: ['"replacement":"web"']
- name: a misspelt exclusion
  ops: ["/addons? = [{name: a, jobs: [{name: extra, release: shop}], exclude: {jobs: [{name: wbe, release: shop}]}}]"]
  finds: [warning dead-filter ops.yml:3]
- name: an addon for another operating system
  ops: ["/addons? = [{name: a, jobs: [{name: extra, release: shop}], include: {stemcell: [{os: ubuntu-noble}]}}]"]
  finds: [warning dead-filter ops.yml:3]
- name: criteria that each match, but not together
  ops: ["/addons? = [{name: a, jobs: [{name: extra, release: shop}], include: {instance_groups: [db], jobs: [{name: web, release: shop}]}}]"]
  finds: [warning dead-filter ops.yml:3]
- name: lists that also name what other ops files add
  ops:
  - "/addons? = [{name: a, jobs: [{name: extra, release: shop}],
    include: {instance_groups: [web, web2, windows], azs: [z1, z2]}, exclude: {instance_groups: [errand]}}]"
- name: a runtime config's addon for other deployments
  write:
    runtime.yml: |
      releases: [{name: shop, version: '1'}]
      addons: [{name: a, jobs: [{name: extra, release: shop}], include: {instance_groups: [wbe]}}]
  args: [--runtime-config, runtime.yml]

- name: aliases with a live target, a wildcard, or a target elsewhere
  write: &aliases
    extra/spec: "name: extra\ntemplates: {aliases.erb: dns/aliases.json}\nproperties: {aliases: {}}"
    extra/aliases.erb: "<%= p('aliases').to_json %>"
  ops:
  - "/instance_groups/0/jobs/- = {name: extra, release: shop, properties: {aliases: {
    a.internal: ['*.gone.default.shop.bosh', q-s0.db.default.shop.bosh], b.internal: ['*.d*.*.shop.bosh'],
    c.internal: ['*.gone.default.other.bosh'], d.internal: [10.0.0.9]}}}"
- name: an alias of a renamed group
  write: *aliases
  ops:
  - &db "/instance_groups/0/jobs/- = {name: extra, release: shop, properties: {aliases: {db.internal: ['*.db.default.shop.bosh']}}}"
  - /instance_groups/name=db/name = database
  finds: [warning dead-alias ops.yml:3]
- name: an alias in a renamed deployment
  write: *aliases
  ops: [*db, /name = shop-staging]
  finds: [warning dead-alias ops.yml:3]
- name: an alias on a network that its group is not on
  write: *aliases
  ops: ["/instance_groups/0/jobs/- = {name: extra, release: shop, properties: {aliases: {db.internal: ['*.db.private.shop.bosh']}}}"]
  finds: [warning dead-alias ops.yml:3]
- name: an alias that is left over from a removed group
  write: *aliases
  edit: [[web/spec, "type: db", "type: db, optional: true"]]
  ops: [*db, /instance_groups/name=db, /variables]
- name: an alias of a removed group that is still used
  write: *aliases
  edit: [[web/spec, "type: db", "type: db, optional: true"]]
  ops: [*db, /instance_groups/name=db, /variables, WEB/title = db.internal]
  finds: [warning dead-alias ops.yml:3]
- name: a filter for a lifecycle that does not exist
  ops: ["/addons? = [{name: a, jobs: [{name: extra, release: shop}], exclude: {lifecycle: errands}}]"]
  finds: [warning dead-filter ops.yml:3]
