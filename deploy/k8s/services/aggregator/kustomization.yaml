resources: [../../templates/service]
labels: [{pairs: {app.kubernetes.io/name: aggregator}, includeSelectors: true}]
transformers: [../../templates/name-service]
