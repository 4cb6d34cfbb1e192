- name: misspelt, with a fix
  ops: ["WEB/server?/prot = 1"]
  finds: [error undeclared-property ops.yml:2]
  says: ['"replacement":"port"']
- name: one level too shallow
  ops: ["WEB/port? = 1"]
  finds: [error undeclared-property ops.yml:2]
  says: ["did you mean `server.port`"]
- name: a whole map one level too shallow
  ops: ["WEB/tls? = {ciphers: [b]}"]
  finds: [error undeclared-property ops.yml:2]
  says: ["`server.tls.ciphers`"]
- name: one level too deep
  ops: ["WEB/properties? = {debug: true}"]
  finds: [error undeclared-property ops.yml:2]
- name: with dots
  ops: ["WEB/server.port? = 1"]
  finds: [error undeclared-property ops.yml:2]
- name: on the group, for a job with properties of its own
  ops: ["/instance_groups/0/properties? = {debug: true}"]
  finds: [error undeclared-property ops.yml:3]
- name: like nothing that is declared
  ops: ["WEB/enable_consul? = false"]
  finds: [warning undeclared-property ops.yml:2]
- name: beside the right name, as for two versions of a release
  edit: [[shop.yml, "title: Shop", "title: Shop, port: 1, server: {port: 1}"]]
  finds: [warning undeclared-property shop.yml:14]
- name: meant to override the right name in another file
  edit: [[shop.yml, "title: Shop", "title: Shop, server: {port: 1}"]]
  ops: ["WEB/port? = 2"]
  finds: [error undeclared-property ops.yml:2]
- name: read by a template, but not declared
  append: {web/web.erb: "<% if_p('proxy.url') do |url| %>proxy <%= url %><% end %>"}
  ops: ["WEB/proxy? = {url: a}"]
  finds: [warning undeclared-read ops.yml:3]
- name: read and not declared, but nobody sets it
  append: {web/web.erb: "<%= p('proxy.url', '') %> <%= link('db').p('title2', '') %>"}
- name: misspelt by the template
  append: {web/web.erb: "<%= p('server.prot', 80) %>"}
  ops: ["WEB/server?/port = 81"]
  finds: [warning undeclared-read ops.yml:2]
- name: entries of a vars file that serves other deployments too
  write: {vars.yml: "site_title: a\nsite_title_2: b\nelsewhere: c"}
  ops: [WEB/title = ((site_title))]
  args: [-l, vars.yml]
- name: a misspelt entry of a vars file, which was to override another
  write: {base.yml: "site_title: a", vars.yml: "site_titel: b"}
  ops: [WEB/title = ((site_title))]
  args: [-l, base.yml, -l, vars.yml]
  finds: [warning unused-variable vars.yml:1]
