resources: [../../templates/service]
labels: [{pairs: {app.kubernetes.io/name: cache}, includeSelectors: true}]
transformers: [../../templates/name-service]
