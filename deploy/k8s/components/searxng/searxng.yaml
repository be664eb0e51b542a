apiVersion: apps/v1
kind: Deployment
metadata: {name: searxng}
spec:
  selector: {matchLabels: {app.kubernetes.io/name: searxng}}
  template:
    metadata:
      labels: {app.kubernetes.io/name: searxng, app.kubernetes.io/component: search}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 977
        runAsGroup: 977
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: searxng
          image: searxng/searxng:2026.7.18-277d8469c
          env:
            - {name: SEARXNG_SECRET, valueFrom: {secretKeyRef: {name: inside, key: SEARXNG_SECRET}}}
            - {name: GRANIAN_HOST, value: 0.0.0.0}
          ports: [{name: http, containerPort: 8080}]
          startupProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 5, timeoutSeconds: 5, failureThreshold: 120}
          readinessProbe: {httpGet: {path: /healthz, port: http}, timeoutSeconds: 5}
          livenessProbe: {httpGet: {path: /healthz, port: http}, timeoutSeconds: 10, failureThreshold: 6}
          resources:
            requests: {cpu: 50m, memory: 192Mi}
            limits: {memory: 768Mi}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
          volumeMounts:
            - {name: config, mountPath: /etc/searxng}
            - {name: cache, mountPath: /var/cache/searxng}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: config, configMap: {name: searxng}}
        - {name: cache, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata: {name: searxng}
spec:
  selector: {app.kubernetes.io/name: searxng}
  ports: [{name: http, port: 8080}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: searxng}
spec:
  podSelector: {matchLabels: {app.kubernetes.io/name: searxng}}
  ingress:
    - from: [{podSelector: {matchLabels: {app.kubernetes.io/component: service}}}]
      ports: [{port: 8080}]
