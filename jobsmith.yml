# What `jobsmith render`, `lint`, `explain` and `diff` read when they are given no manifest.
manifest: manifests/kubernetes.yml
cloud-configs: [manifests/cloud-config.yml]
releases: [kubernetes=.]
vars-store: creds.yml

# Add opinions here, in order. ops-files/README.md lists them.
ops-files: []
