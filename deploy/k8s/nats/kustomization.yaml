resources: [nats.yaml]
configMapGenerator:
  - {name: nats, files: [nats.conf]}
