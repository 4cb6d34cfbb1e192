# From the source of etcd 3.6.14 (Apache-2.0), not from a program.
format: 1
component: etcd
version: '3.6'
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
  bootstrap-defrag-threshold-megabytes: uint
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
  compact-hash-check-time: duration = 1m
  compaction-batch-limit: int
  compaction-sleep-interval: duration
  config: string
  config-file: string
  corrupt-check-time: duration
  cors: urls = *
  data-dir: string
  discovery: string
  discovery-cacert: string
  discovery-cert: string
  discovery-dial-timeout: duration = 2s
  discovery-endpoints: string
  discovery-fallback: string = exit
  discovery-insecure-skip-tls-verify: bool
  discovery-insecure-transport: bool = true
  discovery-keepalive-time: duration = 2s
  discovery-keepalive-timeout: duration = 6s
  discovery-key: string
  discovery-password: string
  discovery-proxy: string
  discovery-request-timeout: duration = 5s
  discovery-srv: string
  discovery-srv-name: string
  discovery-token: string
  discovery-user: string
  distributed-tracing-address: string = localhost:4317
  distributed-tracing-instance-id: string
  distributed-tracing-sampling-rate: int
  distributed-tracing-service-name: string = etcd
  downgrade-check-time: duration
  election-timeout: uint = 1000
  enable-distributed-tracing: bool
  enable-grpc-gateway: bool
  enable-log-rotation: bool
  enable-pprof: bool
  experimental-bootstrap-defrag-threshold-megabytes: uint deprecated
  experimental-compact-hash-check-enabled: bool deprecated
  experimental-compact-hash-check-time: duration deprecated = 1m
  experimental-compaction-batch-limit: int deprecated
  experimental-compaction-sleep-interval: duration deprecated
  experimental-corrupt-check-time: duration deprecated
  experimental-distributed-tracing-address: string deprecated = localhost:4317
  experimental-distributed-tracing-instance-id: string deprecated
  experimental-distributed-tracing-sampling-rate: int deprecated
  experimental-distributed-tracing-service-name: string deprecated = etcd
  experimental-downgrade-check-time: duration deprecated
  experimental-enable-distributed-tracing: bool deprecated
  experimental-enable-lease-checkpoint: bool
  experimental-enable-lease-checkpoint-persist: bool
  experimental-initial-corrupt-check: bool
  experimental-memory-mlock: bool deprecated
  experimental-peer-skip-client-san-verification: bool deprecated
  experimental-snapshot-catchup-entries: uint deprecated
  experimental-stop-grpc-service-on-defrag: bool
  experimental-txn-mode-write-with-shared-buffer: bool deprecated = true
  experimental-warning-apply-duration: duration deprecated = 100ms
  experimental-warning-unary-request-duration: duration = 300ms
  experimental-watch-progress-notify-interval: duration deprecated = 10m
  feature-gates: gates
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
  log-format: string = json
  log-level: string = info
  log-outputs: string = default
  log-rotation-config-json: string
  logger: string = zap
  max-concurrent-streams: uint
  max-learners: int = 1
  max-request-bytes: uint = 1572864
  max-result-buffer: string
  max-retry-attempts: string
  max-snapshots: uint deprecated
  max-txn-ops: uint = 128
  max-wals: uint
  memory-mlock: bool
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
  peer-skip-client-san-verification: bool
  peer-trusted-ca-file: string
  pre-vote: bool = true
  quota-backend-bytes: int
  raft-read-timeout: duration
  raft-write-timeout: duration
  retry-interval: string
  self-signed-cert-validity: uint = 1
  snapshot: string
  snapshot-catchup-entries: uint
  snapshot-count: uint = 10000
  socket-reuse-address: bool
  socket-reuse-port: bool
  strict-reconfig-check: bool
  tls-max-version: string
  tls-min-version: string = TLS1.2
  trusted-ca-file: string
  unsafe-no-fsync: bool
  v: string
  v2-deprecation: string deprecated
  version: switch
  vv: string
  wal-dir: string
  warning-apply-duration: duration = 100ms
  warning-unary-request-duration: duration = 300ms
  watch-progress-notify-interval: duration = 10m
gates:
  AllAlpha: alpha false
  AllBeta: beta false
  CompactHashCheck: alpha false
  InitialCorruptCheck: alpha false
  LeaseCheckpoint: alpha false
  LeaseCheckpointPersist: alpha false
  SetMemberLocalAddr: alpha false
  StopGRPCServiceOnDefrag: alpha false
  TxnModeWriteWithSharedBuffer: beta true
