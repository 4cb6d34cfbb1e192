- name: monit's syntax
  edit: [[web/monit, 'start web"', 'start web" with timeout 45 seconds as uid vcap']]
  finds: [error monit web/monit:3]
  says: ["finds `uid`"]
- name: the line of a template, after lines that ERB drops
  write: {db/monit: "<% if true -%>\n<% name = 'db' -%>\ncheck process <%= name %> matching postgres\n  every 2 minutes\n<% end -%>"}
  finds: [error monit db/monit:4]
- name: a Windows job's JSON
  write: {db/monit: '{"processes": []}'}
- name: a name twice, in another case and an extra file
  write: {extra/spec: "name: extra\ntemplates: {more: more.monit}", extra/more: check process WEB matching webd}
  ops: ["/instance_groups/0/jobs/- = {name: extra, release: shop}"]
  finds: [error monit ops.yml:3]
- name: one name on two groups
  write: {db/monit: check process web matching webd}
- name: a misspelt dependency
  append: {web/monit: "check process worker matching workerd depends on wbe"}
  finds: [error monit web/monit:6]
- name: a dependency that an addon may bring
  append: {web/monit: "  depends on bosh-dns"}
  finds: [warning monit web/monit:6]
- name: a dependency that no addon brings
  append: {web/monit: "  depends on bosh-dns"}
  write: {runtime.yml: "{}"}
  args: [--runtime-config, runtime.yml]
  finds: [error monit web/monit:6]
- name: a dependency that a missing release may have
  append: {web/monit: "  depends on bosh-dns"}
  ops: ["/releases/- = {name: dns, version: '1'}", "/instance_groups/0/jobs/- = {name: bosh-dns, release: dns}"]
  finds: [warning missing-release ops.yml:3]
- name: a circle
  append: {web/monit: "  depends on worker\ncheck process worker matching workerd depends on web"}
  finds: [error monit web/monit:1]
- name: a process that bpm does not have
  edit: [[web/bpm.erb, "name: web", "name: server"]]
  finds: [error monit web/monit:3]
- name: a pidfile that bpm does not write
  edit: [[web/monit, web/web.pid, web/server.pid]]
  finds: [error monit web/monit:2]
- name: bpm's processes as a map
  write: {web/bpm.erb: "processes:\n  web: {executable: /bin/true}"}
  finds: [error bpm web/bpm.erb:2]
- name: bpm's values
  append: {web/bpm.erb: "  limits: {memory: 1024}\n  shutdown_signal: KILL\n  additional_volumes: [{path: /tmp}]"}
  finds: [error bpm web/bpm.erb:5, error bpm web/bpm.erb:6, error bpm web/bpm.erb:7]
- name: a misspelt key of bpm's
  append: {web/bpm.erb: "  ephemeral_disc: true"}
  finds: [warning bpm web/bpm.erb:5]
- name: all that bpm takes
  append:
    web/bpm.erb: |
      # A comment.
        env: {PORT: 80, EMPTY: }
        limits: {memory: 1.5GiB, open_files: 1024}
        additional_volumes: [{path: /var/vcap/data/shared, writable: yes}]
        hooks:
- name: a bpm.yml that nothing uses
  write: {web/monit: "", web/bpm.erb: "processes: none"}
- name: bpm is on another group only
  ops: [/instance_groups/0/jobs/name=bpm, "/instance_groups/1/jobs/- = {name: bpm, release: shop}"]
  finds: [error missing-file shop.yml:14]
- name: bpm may come from a runtime config
  ops: [/instance_groups/0/jobs/name=bpm]
  finds: [warning missing-file shop.yml:14]
- name: bpm comes from a runtime config
  ops: [/instance_groups/0/jobs/name=bpm]
  write: {runtime.yml: "{releases: [{name: shop, version: '1'}], addons: [{name: a, jobs: [{name: bpm, release: shop}]}]}"}
  args: [--runtime-config, runtime.yml]
- name: an executable that no template writes
  edit: [[web/bpm.erb, /var/vcap/packages/web/bin/web, /var/vcap/jobs/web/bin/run]]
  finds: [error missing-file web/bpm.erb:3]
- name: a flag that names a file that no template writes
  ops: ["WEB/k8s-args?/config = /var/vcap/jobs/web/config/wbe.conf"]
  finds: [error missing-file ops.yml:3]
  says: ["did you mean `web/config/web.conf`"]
- name: flags that name what is there, what is written, or many files
  ops:
  - "WEB/k8s-args? = {config: /var/vcap/jobs/web/config/web.conf, include: /var/vcap/jobs/web/config/,
    log-file: /var/vcap/jobs/web/log, more: '/var/vcap/jobs/*/config/web.conf', lib: /var/vcap/jobs/web/packages/a}"
- name: a file that pre-start writes
  edit: [[web/spec, "templates: {", "templates: {pre-start: bin/pre-start, "]]
  write: {web/pre-start: "#!/bin/sh\ncat a b > /var/vcap/jobs/web/config/all.pem"}
  ops: ["WEB/k8s-args?/cert = /var/vcap/jobs/web/config/all.pem"]
- name: a flag in a script
  edit: [[web/spec, "templates: {", "templates: {drain: bin/drain, "]]
  write: {web/drain: "#!/bin/sh\n# --old=/var/vcap/jobs/web/old\nweb --config /var/vcap/jobs/web/config/drain.conf"}
  finds: [warning missing-file web/drain:3]
- name: bpm asks for a disk
  append: {web/bpm.erb: "  persistent_disk: true"}
  finds: [warning store-without-disk shop.yml:14]
- name: bpm asks for a disk, and has one
  append: {web/bpm.erb: "  persistent_disk: true"}
  ops: ["/instance_groups/0/persistent_disk_type? = data"]
- name: a value leads to the store
  ops: [WEB/title = /var/vcap/store/web]
  finds: [warning store-without-disk shop.yml:14]
  says: [ops.yml]
- name: a script that only looks for the store
  edit: [[web/spec, "templates: {", "templates: {drain: bin/drain, "]]
  write: {web/drain: "#!/bin/sh\nif [ -d /var/vcap/store ]; then\n  mkdir -p /var/vcap/store/web\nfi"}
- name: a script that passes the store to a flag through a variable
  edit: [[web/spec, "templates: {", "templates: {ctl: bin/ctl, "]]
  write: {web/ctl: "#!/bin/sh\nSTORE_DIR=/var/vcap/store/web\nexec web --data=\"${STORE_DIR}\""}
  finds: [warning store-without-disk shop.yml:14]
- name: a setting for a directory in the store
  append: {web/web.erb: "data_dir = /var/vcap/store/web"}
  finds: [warning store-without-disk shop.yml:14]
- name: a file in the store that each start writes again
  append: {web/web.erb: "auth_basic_user_file /var/vcap/store/web/htpasswd;"}
- name: a file that is rendered only to validate properties
  edit: [[web/spec, "templates: {", "templates: {check.erb: config/check.yml, "]]
  write: {web/check.erb: "<%= raise 'no title' if p('title').empty?; '{a: [' %>"}
- name: a file that nothing names, and that does not parse
  edit: [[web/spec, "templates: {", "templates: {more.erb: config/more.yml, "]]
  write: {web/more.erb: "{a: [<%= 1 %>"}
  finds: [warning invalid-output web/more.erb:1]
