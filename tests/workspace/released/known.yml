# Findings that `jobsmith lint` does not report. `--update-baseline` rewrites this file.
version: 1
findings:
- file: mistakes.yml
  rule: inline-secret
  message: '`password` is a secret written inline'
  count: 1
- file: mistakes.yml
  rule: missing-property
  message: template `broken.json.erb` of job `web` in release `shop` needs property `region`, which is missing
  count: 1
- file: mistakes.yml
  rule: surprising-scalar
  message: '`no` is read as the boolean false'
  count: 1
- file: mistakes.yml
  rule: undeclared-property
  message: '`prot` is not a property of the job `web`, so it is ignored'
  count: 1
- file: mistakes.yml
  rule: undefined-variable
  message: ((port)) has no value
  count: 1
- file: mistakes.yml
  rule: unknown-reference
  message: the cloud config has no VM type `smal`
  count: 1
- file: shop.yml
  rule: unused-variable
  message: the variable `password` is defined but never used
  count: 1
- file: web.conf.erb
  rule: template-error
  message: template `web.conf.erb` of job `web` in release `shop` failed
  count: 1
