resources: [../service, scaler.yaml]
namePrefix: expert-
