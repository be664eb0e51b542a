resources: [../../templates/service]
labels: [{pairs: {app.kubernetes.io/name: planner}, includeSelectors: true}]
transformers: [../../templates/name-service]
