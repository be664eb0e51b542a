apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [neo4j.yaml]
patches:
  - target: {kind: Deployment, labelSelector: app.kubernetes.io/component=service}
    patch: |
      - op: add
        path: /spec/template/spec/containers/0/env/-
        value: {name: GRAPH_PASSWORD, valueFrom: {secretKeyRef: {name: inside, key: GRAPH_PASSWORD}}}
      - op: add
        path: /spec/template/spec/containers/0/env/-
        value: {name: MOOT_NEO4J_URL, value: "bolt://neo4j:$(GRAPH_PASSWORD)@neo4j:7687"}
