resources: [../../templates/service]
labels: [{pairs: {app.kubernetes.io/name: critic}, includeSelectors: true}]
transformers: [../../templates/name-service]
