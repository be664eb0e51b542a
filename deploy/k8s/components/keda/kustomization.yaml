apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [keda.yaml]
patches:
  - target: {kind: Deployment, labelSelector: app.kubernetes.io/component=service}
    patch: |
      - op: add
        path: /spec/template/spec/containers/0/env/-
        value: {name: MOOT_EXPERTS_ON_DEMAND, value: "true"}
  - target: {kind: ScaledObject}
    patch: |
      - {op: remove, path: /metadata/annotations/config.kubernetes.io~1local-config}
  # It answers most questions, and all of `direct` mode.
  - target: {kind: ScaledObject, labelSelector: app.kubernetes.io/name=expert.general}
    patch: |
      - {op: replace, path: /spec/minReplicaCount, value: 1}
