apiVersion: builtin
kind: ReplacementTransformer
metadata: {name: name-service}
replacements:
  - source: {kind: Deployment, fieldPath: "metadata.labels.[app.kubernetes.io/name]"}
    targets:
      - select: {kind: Deployment}
        fieldPaths: [spec.template.spec.containers.0.args.1, metadata.name]
      - select: {kind: PodDisruptionBudget}
        fieldPaths: [metadata.name]
