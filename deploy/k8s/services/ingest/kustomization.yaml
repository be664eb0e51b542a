resources: [../../templates/service]
labels: [{pairs: {app.kubernetes.io/name: ingest}, includeSelectors: true}]
transformers: [../../templates/name-service]
