resources: [../../templates/expert]
labels: [{pairs: {app.kubernetes.io/name: expert.code}, includeSelectors: true}]
transformers: [../../templates/name-expert]
