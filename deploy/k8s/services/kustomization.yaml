resources:
  - gateway
  - cache
  - planner
  - research
  - math
  - tools
  - graph
  - aggregator
  - thinking
  - merger
  - critic
  - ingest
  - gateway.yaml

patches:
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: gateway}
      spec:
        replicas: 2
        template:
          spec:
            containers:
              - name: moot
                env: [{name: MOOT_API_KEYS, valueFrom: {secretKeyRef: {name: keys, key: MOOT_API_KEYS}}}]
                # Requests keep coming for a moment after a pod has left its Service.
                lifecycle: {preStop: {sleep: {seconds: 5}}}
