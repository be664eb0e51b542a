# `make up` writes the secrets to .env, builds the images and starts this. See docs/deployment.md.
name: moot

x-confined: &confined
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-timing: &timing
  interval: 10s
  timeout: 5s
  retries: 3
  start_period: 10m

# These images have bash, and neither curl nor wget.
x-probe: &probe exec 3<>/dev/tcp/127.0.0.1/8000 && printf 'GET %s HTTP/1.0\r\n\r\n' "$$0" >&3 && head -n 1 <&3 | grep -q ' 200 '

x-environment: &environment
  MOOT_CONFIG: /etc/moot/moot.toml
  MOOT_NATS_URL: nats://moot:${BUS_PASSWORD:?run make up}@nats:4222
  MOOT_CHROMA_URL: http://chroma:8000
  MOOT_NEO4J_URL: bolt://neo4j:${GRAPH_PASSWORD:?run make up}@neo4j:7687
  MOOT_SEARXNG_URL: http://searxng:8080
  MOOT_MODEL_KEY: ${MOOT_MODEL_KEY:?run make up}
  OTEL_EXPORTER_OTLP_ENDPOINT: http://jaeger:4318

x-service: &service
  <<: *confined
  image: moot:0.1.0
  pull_policy: never
  environment: *environment
  env_file: [{path: deploy/compose/outside.env, required: false}]
  volumes: ["./deploy/compose/moot.toml:/etc/moot/moot.toml:ro", /var/lib/moot]
  healthcheck: {<<: *timing, test: [CMD, bash, -c, *probe, /readyz]}
  depends_on: {nats: {condition: service_healthy}}
  stop_grace_period: 135s

services:
  gateway:
    <<: *service
    build: {context: ., target: moot}
    command: service gateway --host 0.0.0.0 --port 8000 --wait
    environment:
      <<: *environment
      MOOT_API_KEYS: ${MOOT_API_KEYS:?run make up}
    ports: ["${GATEWAY_ADDRESS:-127.0.0.1:8000}:8000"]

  cache: {<<: *service, command: service cache --host 0.0.0.0 --port 8000 --wait}
  planner: {<<: *service, command: service planner --host 0.0.0.0 --port 8000 --wait}
  research: {<<: *service, command: service research --host 0.0.0.0 --port 8000 --wait}
  math: {<<: *service, command: service math --host 0.0.0.0 --port 8000 --wait}
  tools: {<<: *service, command: service tools --host 0.0.0.0 --port 8000 --wait}
  graph: {<<: *service, command: service graph --host 0.0.0.0 --port 8000 --wait}
  aggregator: {<<: *service, command: service aggregator --host 0.0.0.0 --port 8000 --wait}
  thinking: {<<: *service, command: service thinking --host 0.0.0.0 --port 8000 --wait}
  merger: {<<: *service, command: service merger --host 0.0.0.0 --port 8000 --wait}
  critic: {<<: *service, command: service critic --host 0.0.0.0 --port 8000 --wait}
  ingest: {<<: *service, command: service ingest --host 0.0.0.0 --port 8000 --wait}
  expert-general: {<<: *service, command: service expert.general --host 0.0.0.0 --port 8000 --wait}
  expert-code: {<<: *service, command: service expert.code --host 0.0.0.0 --port 8000 --wait}
  expert-writing: {<<: *service, command: service expert.writing --host 0.0.0.0 --port 8000 --wait}
  expert-reasoning: {<<: *service, command: service expert.reasoning --host 0.0.0.0 --port 8000 --wait}

  model:
    <<: *confined
    image: moot-model:0.1.0
    pull_policy: never
    build: {context: ., target: model}
    environment:
      MOOT_MODEL_KEY: ${MOOT_MODEL_KEY:?run make up}
    healthcheck: {<<: *timing, test: [CMD, bash, -c, *probe, /health]}

  nats:
    <<: *confined
    image: nats:2.14.5-alpine3.22
    command: [nats-server, --config, /etc/nats/nats.conf]
    environment:
      # NATS parses the value, and would take a password that begins with a digit for a number.
      QUOTED_PASSWORD: '"${BUS_PASSWORD:?run make up}"'
    volumes: ["./deploy/compose/nats.conf:/etc/nats/nats.conf:ro", "nats:/data"]
    healthcheck: {<<: *timing, test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8222/healthz"]}

  chroma:
    <<: *confined
    image: chromadb/chroma:1.5.9
    command: run --path /data --host 0.0.0.0 --port 8000
    volumes: ["chroma:/data"]
    healthcheck: {<<: *timing, test: [CMD, bash, -c, *probe, /api/v2/heartbeat]}

  neo4j:
    <<: *confined
    image: neo4j:5.26.29-community
    user: "7474:7474"
    read_only: false # it rewrites its own settings at start
    tmpfs: []
    environment:
      NEO4J_AUTH: neo4j/${GRAPH_PASSWORD:?run make up}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_server_memory_heap_max__size: 512m
      NEO4J_server_memory_pagecache_size: 256m
    volumes: ["neo4j:/data"]
    healthcheck: {<<: *timing, test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:7474/"]}
    stop_grace_period: 60s

  searxng:
    <<: *confined
    image: searxng/searxng:2026.7.18-277d8469c
    user: "977:977"
    environment:
      SEARXNG_SECRET: ${SEARXNG_SECRET:?run make up}
      GRANIAN_HOST: 0.0.0.0
    volumes: ["./deploy/k8s/components/searxng/settings.yml:/etc/searxng/settings.yml:ro"]
    healthcheck:
      <<: *timing
      test:
        - CMD
        - /usr/local/searxng/.venv/bin/python
        - -c
        - import urllib.request as r; r.urlopen("http://127.0.0.1:8080/healthz")

  jaeger:
    <<: *confined
    image: jaegertracing/jaeger:2.20.0
    ports: ["127.0.0.1:16686:16686"] # it has no login
    healthcheck: {<<: *timing, test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:13133/status"]}

volumes:
  nats:
  chroma:
  neo4j:
