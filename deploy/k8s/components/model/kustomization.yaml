apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [model.yaml]
patches:
  - target: {kind: Deployment, labelSelector: app.kubernetes.io/component=service}
    patch: |
      - op: add
        path: /spec/template/spec/containers/0/env/-
        value: {name: MOOT_MODEL_KEY, valueFrom: {secretKeyRef: {name: inside, key: MOOT_MODEL_KEY}}}
