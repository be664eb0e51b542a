resources: [../../templates/service]
labels: [{pairs: {app.kubernetes.io/name: math}, includeSelectors: true}]
transformers: [../../templates/name-service]
