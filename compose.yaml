# Postgres, NATS and the five services. docs/local-stack.md lists the variables.
name: surety

x-environment: &environment
  DATABASE_URL: postgres://surety:${POSTGRES_PASSWORD:?set it to letters and digits}@postgres:5432/surety
  NATS_URL: nats://surety:${NATS_PASSWORD:?set it to letters and digits}@nats:4222
  # Every service builds the same agents, so all need the model's name. Only the planner gets its key.
  SURETY_MODEL:
  SURETY_MODEL_API:
  OPENAI_BASE_URL:

x-service: &service
  build: .
  init: true
  restart: unless-stopped
  # SIGTERM drains: work in flight ends before the process does.
  stop_grace_period: 2m
  environment: *environment
  volumes:
    - ${SURETY_FOLDER:-folder}:/workspace:ro
  depends_on:
    postgres: { condition: service_healthy }
    nats: { condition: service_healthy }
  healthcheck:
    test:
      - CMD
      - node
      - -e
      - 'fetch("http://127.0.0.1:8080/readyz").then((reply) => process.exit(reply.ok ? 0 : 1))'
    interval: 10s
    timeout: 5s
    start_period: 30s

services:
  postgres:
    image: postgres:17-bookworm
    restart: unless-stopped
    command: [postgres, -c, max_connections=300]
    environment:
      POSTGRES_USER: surety
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to letters and digits}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the image's first, temporary server answers on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=surety]
      interval: 2s
      retries: 30

  nats:
    image: nats:2.11-alpine
    restart: unless-stopped
    command:
      - --jetstream
      - --store_dir=/data
      - --http_port=8222
      - --user=surety
      - --pass=${NATS_PASSWORD:?set it to letters and digits}
    volumes:
      - nats:/data
    healthcheck:
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:8222/healthz"]
      interval: 2s
      retries: 30

  gateway:
    <<: *service
    command: [serve, gateway, --dir, /workspace]
    environment:
      <<: *environment
      SURETY_API_KEY: ${SURETY_API_KEY:?set it to a long random string}
    ports:
      - 127.0.0.1:${SURETY_PORT:-8080}:8080

  planner:
    <<: *service
    command: [serve, planner, --dir, /workspace]
    environment:
      <<: *environment
      OPENAI_API_KEY:
      HTTPS_PROXY:
      NO_PROXY:

  scheduler:
    <<: *service
    command: [serve, scheduler, --dir, /workspace]

  # Scale with `--scale executor=N`. All executors share the folder and the data volume.
  executor:
    <<: *service
    command: [serve, executor, --dir, /workspace]
    volumes:
      - ${SURETY_FOLDER:-folder}:/workspace
      - executor-data:/data
    # Docker's defaults forbid what bubblewrap does: a user namespace, mounts, and a fresh /proc.
    security_opt:
      - seccomp=unconfined
      - apparmor=unconfined
      - systempaths=unconfined
      - no-new-privileges=true

  finalizer:
    <<: *service
    command: [serve, finalizer, --dir, /workspace]

volumes:
  postgres:
  nats:
  folder:
  executor-data:
