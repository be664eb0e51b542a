# `make secrets`, then `kubectl apply -k deploy/k8s`. See docs/deployment.md.
namespace: moot

images:
  - {name: moot, newName: registry.example.com/moot, newTag: 0.1.0}
  - {name: moot-model, newName: registry.example.com/moot-model, newTag: 0.1.0}

resources:
  - base
  - nats
  - services
  - experts/general
  - experts/code
  - experts/writing
  - experts/reasoning

components:
  # To use your own instead, remove the line, and name it in moot.toml (a model) or secrets/outside.env.
  - components/model
  - components/chroma
  - components/neo4j
  - components/searxng
  # - components/ingress
  # - components/keda

configMapGenerator:
  - {name: settings, files: [moot.toml]}

secretGenerator:
  - {name: keys, envs: [secrets/keys.env]}
  - {name: inside, envs: [secrets/inside.env]}
  - {name: outside, envs: [secrets/outside.env]}

# KEDA runs in another namespace, so its address of NATS must name this one.
replacements:
  - source: {kind: StatefulSet, name: nats, fieldPath: metadata.namespace}
    targets:
      - select: {kind: ScaledObject}
        fieldPaths: [spec.triggers.0.metadata.natsServerMonitoringEndpoint]
        options: {delimiter: ., index: 1}
