# From the source of etcd 3.5.33 (Apache-2.0), not from a program.
format: 1
component: etcd
version: '3.5'
from-references: true
flags:
  advertise-client-urls: urls = http://localhost:2379
  auth-token: string = simple
  auth-token-ttl: uint
  auto-compaction-mode: string = periodic
  auto-compaction-retention: string
  auto-tls: bool
  backend-batch-interval: duration
  backend-batch-limit: int
  backend-bbolt-freelist-type: string = map
  bcrypt-cost: uint
  cert-file: string
  cipher-suites: string
  client-cert-allowed-hostname: string
  client-cert-auth: bool
  client-cert-file: string
  client-crl-file: string
  client-key-file: string
  cluster-active-size: string
  cluster-remove-delay: string
  cluster-sync-interval: string
  config: string
  config-file: string
  cors: urls = *
  data-dir: string
  discovery: string
  discovery-fallback: string = proxy
  discovery-proxy: string
  discovery-srv: string
  discovery-srv-name: string
  election-timeout: uint = 1000
  enable-grpc-gateway: bool
  enable-log-rotation: bool
  enable-pprof: bool
  enable-v2: bool deprecated
  experimental-bootstrap-defrag-threshold-megabytes: uint
  experimental-compact-hash-check-enabled: bool
  experimental-compact-hash-check-time: duration = 1m
  experimental-compaction-batch-limit: int
  experimental-compaction-sleep-interval: duration = 10ms
  experimental-corrupt-check-time: duration
  experimental-distributed-tracing-address: string = localhost:4317
  experimental-distributed-tracing-instance-id: string
  experimental-distributed-tracing-sampling-rate: int
  experimental-distributed-tracing-service-name: string = etcd
  experimental-downgrade-check-time: duration
  experimental-enable-distributed-tracing: bool
  experimental-enable-lease-checkpoint: bool
  experimental-enable-lease-checkpoint-persist: bool
  experimental-enable-v2v3: string deprecated
  experimental-initial-corrupt-check: bool
  experimental-memory-mlock: bool
  experimental-peer-skip-client-san-verification: bool
  experimental-snapshot-catchup-entries: uint
  experimental-stop-grpc-service-on-defrag: bool
  experimental-txn-mode-write-with-shared-buffer: bool = true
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
  listen-client-http-urls: urls
  listen-client-urls: urls = http://localhost:2379
  listen-metrics-urls: urls
  listen-peer-urls: urls = http://localhost:2380
  log-level: string = info
  log-outputs: string = default
  log-rotation-config-json: string
  logger: string = zap
  max-concurrent-streams: uint
  max-request-bytes: uint = 1572864
  max-result-buffer: string
  max-retry-attempts: string
  max-snapshots: uint
  max-txn-ops: uint = 128
  max-wals: uint
  metrics: string = basic
  name: string = default
  peer-auto-tls: bool
  peer-cert-allowed-cn: string
  peer-cert-allowed-hostname: string
  peer-cert-file: string
  peer-client-cert-auth: bool
  peer-client-cert-file: string
  peer-client-key-file: string
  peer-crl-file: string
  peer-election-timeout: string
  peer-heartbeat-interval: string
  peer-key-file: string
  peer-trusted-ca-file: string
  pre-vote: bool = true
  proxy: string deprecated = off
  proxy-dial-timeout: uint deprecated
  proxy-failure-wait: uint deprecated
  proxy-read-timeout: uint deprecated
  proxy-refresh-interval: uint deprecated
  proxy-write-timeout: uint deprecated
  quota-backend-bytes: int
  raft-read-timeout: duration
  raft-write-timeout: duration
  retry-interval: string
  self-signed-cert-validity: uint = 1
  snapshot: string
  snapshot-count: uint = 100000
  socket-reuse-address: bool
  socket-reuse-port: bool
  strict-reconfig-check: bool
  tls-max-version: string
  tls-min-version: string = TLS1.2
  trusted-ca-file: string
  unsafe-no-fsync: bool
  v: string
  v2-deprecation: string
  version: switch
  vv: string
  wal-dir: string
