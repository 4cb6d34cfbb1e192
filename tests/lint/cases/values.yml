- name: quoted false that a template tests
  append: {web/web.erb: "<% if p('debug') %>debug<% end %>"}
  ops: ["WEB/debug? = 'false'"]
  finds: [error property-type ops.yml:3]
  says: [take it as true]
- name: zero, which Ruby takes as true too
  append: {web/web.erb: "<% if p('debug') %>debug<% end %>"}
  ops: ["WEB/debug? = 0"]
  finds: [error property-type ops.yml:3]
- name: quoted false from a flag
  append: {web/web.erb: "<% if p('debug') %>debug<% end %>"}
  ops: ["WEB/debug? = ((debug))"]
  args: [--var-string, debug=false]
  finds: [error property-type ops.yml:3]
- name: quoted true that a template tests, which works
  append: {web/web.erb: "<% if p('debug') %>debug<% end %>"}
  ops: ["WEB/debug? = 'true'"]
- name: quoted true that a template compares
  append: {web/web.erb: "<% if p('debug') == true %>debug<% end %>"}
  ops: ["WEB/debug? = 'true'"]
  finds: [error property-type ops.yml:3]
- name: quoted values that are only printed
  append: {web/web.erb: "<%= p('debug') %> <%= p('server.port') %>"}
  ops: ["WEB/debug? = 'no'", "WEB/server?/port = '81'"]
- name: a quoted number that reaches JSON as text
  append: {web/web.erb: "<%= p('server.port').to_json %>"}
  ops: ["WEB/server?/port = '81'"]
  finds: [warning property-type ops.yml:3]
- name: quoted false in an item, which the spec gives no type
  append: {web/web.erb: "<% p('sites').each do |site| %><%= 'tls' if site['tls'] %><% end %>"}
  ops: ["WEB/sites? = [{tls: 'false'}]"]
  finds: [warning property-type ops.yml:3]
- name: text for a list
  append: {web/web.erb: "<%= p('server.tls.ciphers').to_json %>"}
  ops: ["WEB/server?/tls/ciphers = a"]
  finds: [warning property-type ops.yml:3]
- name: text for a list, where the template takes both
  append: {web/web.erb: "<%= Array(p('server.tls.ciphers')).to_json %>"}
  ops: ["WEB/server?/tls/ciphers = a"]
- name: a unit for a number
  append: {web/web.erb: "<%= p('server.port') %>"}
  ops: ["WEB/server?/port = 80/tcp"]
  finds: [warning property-type ops.yml:3]
- name: text for a certificate
  append: {web/web.erb: "<% if_p('trusted.certificate') do |pem| %><%= pem %><% end %>"}
  ops: ["WEB/trusted? = ((tls.ca))"]
  finds: [error property-type ops.yml:3]
- name: text for a certificate that is read by a key
  append: {web/web.erb: "<%= p('trusted')['private_key'] %>"}
  ops: ["WEB/trusted? = ((tls.ca))"]
  finds: [error property-type ops.yml:3]
- name: text for a certificate that the template prints as it is
  append: {web/web.erb: "<%= p('trusted') %>"}
  ops: ["WEB/trusted? = ((tls.ca))"]
- name: a whole certificate for text
  ops: ["/instance_groups/1/jobs/0/properties/ca = ((tls))"]
  finds: [error structure-as-text ops.yml:3]
  says: [the private key is written with it]
- name: a map for text, inside a quoted string
  write: {web/web.erb: "<%= \"title #{p('title')}\".to_json %>"}
  ops: ["WEB/title = {Shop: open}"]
  finds: [warning structure-as-text ops.yml:3]
- name: a map that is written as JSON
  write: {web/web.erb: "title => <%= p('title').to_json %>"}
  ops: ["WEB/title = {Shop: open}"]
- name: a leading colon
  ops: ["WEB/title = ':8080'"]
  finds: [warning symbol-value ops.yml:3]
- name: a list of ports as text
  ops: ["WEB/title = '80,443'"]
  finds: [warning read-differently ops.yml:3]
- name: what the advice offers instead
  ops: ["WEB/title = '80, 443'", "WEB/sites? = ['0::1', '0.0.0.0:8080', '[::]:80']"]
- name: two lines from the environment
  ops: [WEB/title = ((title))]
  args: [--vars-env, SHOP]
  env: {SHOP_title: "one\ntwo"}
  finds: [warning read-differently ops.yml:3]
- name: a comment from the environment
  ops: [WEB/title = ((title))]
  args: [--vars-env, SHOP]
  env: {SHOP_title: "shop #1"}
  finds: [warning read-differently ops.yml:3]
- name: one plain line from the environment
  ops: [WEB/title = ((title))]
  args: [--vars-env, SHOP]
  env: {SHOP_title: the shop}
- name: a version that YAML shortens has a fix
  ops: [/stemcells/0/version = 1.10]
  finds: [warning surprising-scalar ops.yml:3]
  says: ['"replacement":"\"1.10\""']
- name: a word for a key of the manifest that takes a boolean
  ops: ["/update/serial? = no"]
- name: a version in a vars file, whose fix is in that file
  write: {vars.yml: "stemcell: {version: 1.10}"}
  ops: [/stemcells/0/version = ((stemcell.version))]
  args: [-l, vars.yml]
  finds: [warning surprising-scalar ops.yml:3]
  says: ["it comes from vars.yml:1", '"replacement":"\"1.10\""']
- name: a country in a vars file
  write: {vars.yml: "country: NO"}
  ops: [WEB/title = ((country))]
  args: [-l, vars.yml]
  finds: [warning surprising-scalar ops.yml:3]
