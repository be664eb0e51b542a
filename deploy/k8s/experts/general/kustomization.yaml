resources: [../../templates/expert]
labels: [{pairs: {app.kubernetes.io/name: expert.general}, includeSelectors: true}]
transformers: [../../templates/name-expert]
