# The addresses of the hosts. Replace these ranges with your own, and keep the names.
azs:
- name: z1
- name: z2
- name: z3

vm_types:
- name: default

networks:
# Nine addresses are given out, .4 to .6 of each subnet. The certificates in kubernetes.yml name
# all nine, so they stay valid when the control plane grows.
- name: control-plane
  type: manual
  subnets:
  - {az: z1, range: 10.0.1.0/28, gateway: 10.0.1.1, reserved: [10.0.1.2-10.0.1.3], static: [10.0.1.7-10.0.1.14]}
  - {az: z2, range: 10.0.2.0/28, gateway: 10.0.2.1, reserved: [10.0.2.2-10.0.2.3], static: [10.0.2.7-10.0.2.14]}
  - {az: z3, range: 10.0.3.0/28, gateway: 10.0.3.1, reserved: [10.0.3.2-10.0.3.3], static: [10.0.3.7-10.0.3.14]}
- name: worker
  type: manual
  subnets:
  - {az: z1, range: 10.0.16.0/20, gateway: 10.0.16.1, reserved: [10.0.16.2-10.0.16.3], static: [10.0.31.1-10.0.31.254]}
  - {az: z2, range: 10.0.32.0/20, gateway: 10.0.32.1, reserved: [10.0.32.2-10.0.32.3], static: [10.0.47.1-10.0.47.254]}
  - {az: z3, range: 10.0.48.0/20, gateway: 10.0.48.1, reserved: [10.0.48.2-10.0.48.3], static: [10.0.63.1-10.0.63.254]}
# For ops-files/local.yml.
- name: loopback
  type: manual
  subnets:
  - {azs: [z1, z2, z3], range: 127.0.0.0/24, gateway: 127.0.0.254, static: [127.0.0.1-127.0.0.99]}

compilation: {workers: 1, az: z1, vm_type: default, network: worker}
