apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [chroma.yaml]
patches:
  - target: {kind: Deployment, labelSelector: app.kubernetes.io/component=service}
    patch: |
      - op: add
        path: /spec/template/spec/containers/0/env/-
        value: {name: MOOT_CHROMA_URL, value: "http://chroma:8000"}
