resources: [../../templates/expert]
labels: [{pairs: {app.kubernetes.io/name: expert.writing}, includeSelectors: true}]
transformers: [../../templates/name-expert]
