# Made by `jobsmith flags import` from etcd 3.4.16 (Apache-2.0).
format: 1
component: etcd
version: '3.4'
flags:
  advertise-client-urls: urls = http://localhost:2379
  auth-token: string = simple
  auth-token-ttl: uint = 300
  auto-compaction-mode: string = periodic
  auto-compaction-retention: string
  auto-tls: bool
  backend-batch-interval: duration
  backend-batch-limit: int
  bcrypt-cost: uint = 10
  cert-file: string
  cipher-suites: string
  client-cert-allowed-hostname: string
  client-cert-auth: bool
  client-crl-file: string
  cluster-active-size: string
  cluster-remove-delay: string
  cluster-sync-interval: string
  config: string
  config-file: string
  cors: urls = *
  data-dir: string
  debug: bool
  discovery: string
  discovery-fallback: string = proxy
  discovery-proxy: string
  discovery-srv: string
  discovery-srv-name: string
  election-timeout: uint = 1000
  enable-grpc-gateway: bool
  enable-pprof: bool
  enable-v2: bool
  experimental-backend-bbolt-freelist-type: string = array
  experimental-compaction-batch-limit: int = 1000
  experimental-corrupt-check-time: duration
  experimental-enable-lease-checkpoint: bool
  experimental-enable-v2v3: string
  experimental-initial-corrupt-check: bool
  experimental-peer-skip-client-san-verification: bool
  experimental-warning-apply-duration: duration = 100ms
  experimental-watch-progress-notify-interval: duration = 10m
  force: string
  force-new-cluster: bool
  grpc-keepalive-interval: duration = 2h
  grpc-keepalive-min-time: duration = 5s
  grpc-keepalive-timeout: duration = 20s
  heartbeat-interval: uint = 100
  host-whitelist: string = *
  initial-advertise-peer-urls: urls = http://localhost:2380
  initial-cluster: string = default=http://localhost:2380
  initial-cluster-state: string = new
  initial-cluster-token: string = etcd-cluster
  initial-election-tick-advance: bool = true
  key-file: string
  listen-client-urls: urls = http://localhost:2379
  listen-metrics-urls: urls
  listen-peer-urls: urls = http://localhost:2380
  log-level: string = info
  log-output: string
  log-outputs: string = default
  log-package-levels: string
  logger: string = capnslog
  max-request-bytes: uint = 1572864
  max-result-buffer: string
  max-retry-attempts: string
  max-snapshots: uint = 5
  max-txn-ops: uint = 128
  max-wals: uint = 5
  metrics: string = basic
  name: string = default
  peer-auto-tls: bool
  peer-cert-allowed-cn: string
  peer-cert-allowed-hostname: string
  peer-cert-file: string
  peer-client-cert-auth: bool
  peer-crl-file: string
  peer-election-timeout: string
  peer-heartbeat-interval: string
  peer-key-file: string
  peer-trusted-ca-file: string
  pre-vote: bool
  proxy: string = off
  proxy-dial-timeout: uint = 1000
  proxy-failure-wait: uint = 5000
  proxy-read-timeout: uint
  proxy-refresh-interval: uint = 30000
  proxy-write-timeout: uint = 5000
  quota-backend-bytes: int
  retry-interval: string
  snapshot: string
  snapshot-count: uint = 100000
  strict-reconfig-check: bool = true
  trusted-ca-file: string
  unsafe-no-fsync: bool
  v: string
  version: switch
  vv: string
  wal-dir: string
