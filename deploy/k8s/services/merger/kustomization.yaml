resources: [../../templates/service]
labels: [{pairs: {app.kubernetes.io/name: merger}, includeSelectors: true}]
transformers: [../../templates/name-service]
