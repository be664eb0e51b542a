# From the label `expert.law`: the service `expert.law`, the objects `expert-law`, the consumer `expert_law_task`.
apiVersion: builtin
kind: ReplacementTransformer
metadata: {name: name-expert}
replacements:
  - source: {kind: Deployment, fieldPath: "metadata.labels.[app.kubernetes.io/name]"}
    targets:
      - select: {kind: Deployment}
        fieldPaths: [spec.template.spec.containers.0.args.1]
  - source:
      kind: Deployment
      fieldPath: metadata.labels.[app.kubernetes.io/name]
      options: {delimiter: ., index: 1}
    targets:
      - select: {kind: ScaledObject}
        fieldPaths: [spec.triggers.0.metadata.consumer]
        options: {delimiter: _, index: 1}
      - select: {kind: ScaledObject}
        fieldPaths: [spec.scaleTargetRef.name]
        options: {delimiter: "-", index: 1}
      - select: {name: expert-NAME}
        fieldPaths: [metadata.name]
        options: {delimiter: "-", index: 1}
