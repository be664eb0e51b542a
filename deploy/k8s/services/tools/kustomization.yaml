resources: [../../templates/service]
labels: [{pairs: {app.kubernetes.io/name: tools}, includeSelectors: true}]
transformers: [../../templates/name-service]
