# Values for a fleet with S3, a NATS cluster and scaling. See docs/kubernetes.md.
image: registry.example.com/agents:1
env:
  SURETY_CONFIG: /app/surety.config.ts
  SURETY_ARTIFACTS: s3://acme-surety/artifacts
  SURETY_NATS_REPLICAS: 3
  SURETY_MODEL_RETRY_MS: 7200000
  NATS_CREDS: /run/secrets/nats/user.creds
files:
  /run/secrets/nats: surety-nats

keda:
  prometheus: http://prometheus.monitoring:9090
planner:
  maxReplicas: 6
executors:
  default:
    maxReplicas: 20
    slots: 8
    resources:
      requests: { cpu: "2", memory: 4Gi, ephemeral-storage: 20Gi }
  billing:
    pool: billing
    secrets: [billing-keys]
    sandbox: false
    replicas: 0
    maxReplicas: 2
