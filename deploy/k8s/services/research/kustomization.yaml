resources: [../../templates/service]
labels: [{pairs: {app.kubernetes.io/name: research}, includeSelectors: true}]
transformers: [../../templates/name-service]
