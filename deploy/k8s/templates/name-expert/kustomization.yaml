resources: [names.yaml]
