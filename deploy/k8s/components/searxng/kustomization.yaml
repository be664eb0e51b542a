apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [searxng.yaml]
configMapGenerator:
  - {name: searxng, files: [settings.yml]}
patches:
  - target: {kind: Deployment, labelSelector: app.kubernetes.io/component=service}
    patch: |
      - op: add
        path: /spec/template/spec/containers/0/env/-
        value: {name: MOOT_SEARXNG_URL, value: "http://searxng:8080"}
