# One service. `name-service` or `name-expert` fills in each NAME.
resources: [service.yaml]
labels:
  - pairs: {app.kubernetes.io/component: service}
    includeSelectors: true
