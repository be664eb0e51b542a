resources: [../../templates/service]
labels: [{pairs: {app.kubernetes.io/name: graph}, includeSelectors: true}]
transformers: [../../templates/name-service]
