- id: jobsmith-lint
  name: jobsmith lint
  description: Lints the deployment that jobsmith.yml describes.
  entry: jobsmith lint
  language: rust
  # Any input can cause a finding in any other, so the deployment is linted whole.
  pass_filenames: false
  files: \.(ya?ml|json|erb|j2)$|(^|/)(spec|monit)$
