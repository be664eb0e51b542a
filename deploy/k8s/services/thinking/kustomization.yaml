resources: [../../templates/service]
labels: [{pairs: {app.kubernetes.io/name: thinking}, includeSelectors: true}]
transformers: [../../templates/name-service]
