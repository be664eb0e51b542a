# Chroma has no login: its network policy is what protects it.
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: chroma}
spec:
  serviceName: chroma
  selector: {matchLabels: {app.kubernetes.io/name: chroma}}
  template:
    metadata:
      labels: {app.kubernetes.io/name: chroma, app.kubernetes.io/component: store}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: chroma
          image: chromadb/chroma:1.5.9
          args: [run, --path, /data, --host, 0.0.0.0, --port, "8000"]
          ports: [{name: http, containerPort: 8000}]
          startupProbe: {httpGet: {path: /api/v2/heartbeat, port: http}, periodSeconds: 5, timeoutSeconds: 5, failureThreshold: 120}
          readinessProbe: {httpGet: {path: /api/v2/heartbeat, port: http}, timeoutSeconds: 5}
          livenessProbe: {httpGet: {path: /api/v2/heartbeat, port: http}, timeoutSeconds: 10, failureThreshold: 6}
          resources:
            requests: {cpu: 50m, memory: 256Mi}
            limits: {memory: 4Gi}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
          volumeMounts: [{name: data, mountPath: /data}, {name: tmp, mountPath: /tmp}]
      volumes: [{name: tmp, emptyDir: {}}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 10Gi}}}
---
apiVersion: v1
kind: Service
metadata: {name: chroma}
spec:
  selector: {app.kubernetes.io/name: chroma}
  ports: [{name: http, port: 8000}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: chroma}
spec:
  podSelector: {matchLabels: {app.kubernetes.io/name: chroma}}
  ingress:
    - from: [{podSelector: {matchLabels: {app.kubernetes.io/component: service}}}]
      ports: [{port: 8000}]
