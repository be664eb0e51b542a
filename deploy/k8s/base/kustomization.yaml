resources: [namespace.yaml, network.yaml]
