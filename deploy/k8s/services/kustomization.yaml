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
  # The rest have the template's size. `make rehearse` measures them all.
  - target: {kind: Deployment, name: gateway|aggregator}
    patch: |
      - op: replace
        path: /spec/template/spec/containers/0/resources
        value: {requests: {cpu: 50m, memory: 192Mi}, limits: {memory: 1Gi}}
  # They load the embedding model.
  - target: {kind: Deployment, name: planner|cache|graph|tools}
    patch: |
      - op: replace
        path: /spec/template/spec/containers/0/resources
        value: {requests: {cpu: 50m, memory: 576Mi}, limits: {memory: 2Gi}}
  # A parser may take 2 GiB, and each of two calculations 1 GiB.
  - target: {kind: Deployment, name: research|ingest|math}
    patch: |
      - op: replace
        path: /spec/template/spec/containers/0/resources
        value: {requests: {cpu: 50m, memory: 576Mi}, limits: {memory: 4Gi}}
