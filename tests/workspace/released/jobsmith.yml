manifest: shop.yml
vars-store: creds.yml
releases: [release]
cloud-configs: [cloud.yml]
out: output
lint:
  strict: true
  baseline: known.yml
  catalogs: catalogs
  rules: {inline-default: "off"}
