- name: the item that lacks a key
  append: {web/web.erb: "<% p('sites').each do |site| %>\n<%= site['host'].strip %>\n<% end %>"}
  ops: ["WEB/sites? = [{host: a}]", "WEB/sites/- = {hostname: b}"]
  finds: [error template-error web/web.erb:3]
  says: ['this item has no `host`","file":"ops.yml","line":6']
- name: a value that came through variables
  append: {web/web.erb: "<% port = p('server.port') %>\n<% debug = p('debug') %>\n<% next_port = port %>\n<%= next_port + 1 %>"}
  ops: ["WEB/debug? = true", "WEB/server?/port = http"]
  finds: [error template-error web/web.erb:5]
  says: ['"notes":[{"message":"it reads `server.port`, which is set here","file":"ops.yml","line":6']
- name: the condition of a raise, past an inner one
  append:
    web/web.erb: |
      <%
        if p('title') == 'Shop'
          if p('debug')
          end
        else
          raise 'unknown title'
        end
      %>
  ops: ["WEB/debug? = true", WEB/title = Store]
  finds: [error template-error web/web.erb:7]
  says: ['"notes":[{"message":"it reads `title`, which is set here","file":"ops.yml","line":6']
- name: the operation that removed the value
  write: {web/web.erb: "<%= p('title', nil).upcase %>"}
  ops: [WEB/title]
  finds: [error template-error web/web.erb:1]
  says: ['which this operation removes","file":"ops.yml","line":2']
- name: a link without instances
  append: {web/web.erb: "<% db = link('db') %>\n<%= db.instances[0].address %>"}
  ops: [/instance_groups/name=db/instances = 0]
  finds: [error template-error web/web.erb:3]
  says: ['which has 0 instances","file":"ops.yml","line":3']
- name: a property that came through a link
  edit: [[db/spec, "type: db", "type: db, properties: [ca]"]]
  append: {web/web.erb: "<%= link('db').p('ca').join %>"}
  finds: [error template-error web/web.erb:2]
  says: ['it reads `ca`, which is set here","file":"shop.yml","line":22']
- name: no input to blame
  append: {web/web.erb: "<%= 1 / 0 %>"}
  finds: [error template-error web/web.erb:2]
  says: ['the job is configured here","file":"shop.yml","line":14']
- name: the value that bpm refuses
  append: {web/bpm.erb: "  limits:\n    memory: <%= p('server.port') %>"}
  ops: ["WEB/server?/port = 1024"]
  finds: [error bpm web/bpm.erb:6]
  says: ['it reads `server.port`, which is set here","file":"ops.yml","line":3']
- name: the value that monit refuses
  append: {web/monit: "  if totalmem > <%= p('title') %> then restart"}
  ops: [WEB/title = 100MB]
  finds: [error monit web/monit:6]
  says: ['it reads `title`, which is set here","file":"ops.yml","line":3']
