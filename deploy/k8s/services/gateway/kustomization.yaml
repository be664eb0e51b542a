resources: [../../templates/service]
labels: [{pairs: {app.kubernetes.io/name: gateway}, includeSelectors: true}]
transformers: [../../templates/name-service]
