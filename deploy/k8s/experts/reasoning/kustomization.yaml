resources: [../../templates/expert]
labels: [{pairs: {app.kubernetes.io/name: expert.reasoning}, includeSelectors: true}]
transformers: [../../templates/name-expert]
