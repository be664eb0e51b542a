apiVersion: apps/v1
kind: Deployment
metadata: {name: NAME}
spec:
  strategy: {rollingUpdate: {maxUnavailable: 0}}
  template:
    metadata:
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "8000", prometheus.io/path: /metrics}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 135
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {}}}
      containers:
        - name: moot
          image: moot
          args: [service, NAME, --host, 0.0.0.0, --port, "8000", --wait]
          envFrom: [{secretRef: {name: outside}}]
          env:
            - {name: MOOT_CONFIG, value: /etc/moot/moot.toml}
            - {name: BUS_PASSWORD, valueFrom: {secretKeyRef: {name: inside, key: BUS_PASSWORD}}}
            - name: MOOT_NATS_URL
              value: "nats://moot:$(BUS_PASSWORD)@nats-0.nats:4222,\
                nats://moot:$(BUS_PASSWORD)@nats-1.nats:4222,\
                nats://moot:$(BUS_PASSWORD)@nats-2.nats:4222"
          ports: [{name: http, containerPort: 8000}]
          startupProbe: {httpGet: {path: /readyz, port: http}, periodSeconds: 2, failureThreshold: 300}
          readinessProbe: {httpGet: {path: /readyz, port: http}, periodSeconds: 5, timeoutSeconds: 5}
          livenessProbe: {httpGet: {path: /healthz, port: http}, timeoutSeconds: 5, failureThreshold: 6}
          resources:
            requests: {cpu: 50m, memory: 384Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: settings, mountPath: /etc/moot}
            - {name: data, mountPath: /var/lib/moot}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: settings, configMap: {name: settings}}
        - {name: data, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: NAME}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector: {matchLabels: {}}
