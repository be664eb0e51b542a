apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: NAME
  annotations:
    # Keeps it out of the output, until components/keda removes this.
    config.kubernetes.io/local-config: "true"
spec:
  scaleTargetRef: {name: expert-NAME}
  minReplicaCount: 0
  maxReplicaCount: 8
  pollingInterval: 2
  cooldownPeriod: 600
  # Questions wait for a sleeping expert, so it must wake even when KEDA cannot read NATS.
  fallback: {failureThreshold: 3, replicas: 1, behavior: currentReplicasIfHigher}
  triggers:
    - type: nats-jetstream
      metadata:
        natsServerMonitoringEndpoint: nats.NAMESPACE.svc:8222
        account: $G
        stream: MOOT_RUNS_V1
        consumer: expert_NAME_task
        lagThreshold: "2" # tasks waiting or in hand, for each replica: the model's `concurrency`
        activationLagThreshold: "0"
