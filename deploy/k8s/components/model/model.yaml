# llama.cpp on the CPU. The weights are in the image.
apiVersion: apps/v1
kind: Deployment
metadata: {name: model}
spec:
  selector: {matchLabels: {app.kubernetes.io/name: model}}
  template:
    metadata:
      labels: {app.kubernetes.io/name: model, app.kubernetes.io/component: model}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: model
          image: moot-model
          args: [model, /opt/model.gguf, --host, 0.0.0.0, --port, "8000", --context, "4096", --slots, "2"]
          env: [{name: MOOT_MODEL_KEY, valueFrom: {secretKeyRef: {name: inside, key: MOOT_MODEL_KEY}}}]
          ports: [{name: http, containerPort: 8000}]
          startupProbe: {httpGet: {path: /health, port: http}, periodSeconds: 5, timeoutSeconds: 5, failureThreshold: 120}
          readinessProbe: {httpGet: {path: /health, port: http}, timeoutSeconds: 5}
          livenessProbe: {httpGet: {path: /health, port: http}, timeoutSeconds: 10, failureThreshold: 6}
          resources:
            requests: {cpu: "2", memory: 4Gi}
            limits: {memory: 6Gi}
          # It stops at once on SIGTERM, so calls in hand get their time here.
          lifecycle: {preStop: {sleep: {seconds: 60}}}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
      terminationGracePeriodSeconds: 70
---
apiVersion: v1
kind: Service
metadata: {name: model}
spec:
  selector: {app.kubernetes.io/name: model}
  ports: [{name: http, port: 8000}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: model}
spec:
  podSelector: {matchLabels: {app.kubernetes.io/name: model}}
  ingress:
    - from: [{podSelector: {matchLabels: {app.kubernetes.io/component: service}}}]
      ports: [{port: 8000}]
