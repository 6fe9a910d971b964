# docs/kubernetes.md explains these.

# Required: the Dockerfile's image, with your config added.
image: ""
imagePullSecrets: []

# Every service gets these, and then its own.
secrets: [surety] # Secrets whose keys become variables: DATABASE_URL, NATS_URL, AWS_*
env: {} # such as SURETY_CONFIG, SURETY_ARTIFACTS and SURETY_NATS_REPLICAS
files: {} # Secrets to mount, as folder: name. For NATS_CREDS and certificates

# What a service or a group of executors has unless it says otherwise.
defaults:
  replicas: 2
  maxReplicas: 0 # above `replicas`, KEDA scales between the two
  slots: 64
  resources:
    requests: { cpu: 100m, memory: 300Mi }
  secrets: []
  env: {}
  files: {}
  serviceAccountName: ""
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  # For executors only.
  pool: default
  sandbox: true # lifts what bubblewrap needs lifted. Without the shell tool, set it to false
  claim: "" # a PersistentVolumeClaim for the workspace's folder and the data folder

gateway:
  secrets: [surety-gateway] # SURETY_API_KEY
planner:
  secrets: [surety-planner] # the models' keys
  slots: 256
scheduler: {}
finalizer: {}

# A Deployment for each, by any name.
executors:
  default: {}

keda:
  # The address of a Prometheus that scrapes the schedulers. `maxReplicas` needs it.
  prometheus: ""
  # Label matchers that pick this installation's series. Default: namespace="<the release's>"
  matchers: ""
  # The name of a TriggerAuthentication, if Prometheus wants one.
  authentication: ""
