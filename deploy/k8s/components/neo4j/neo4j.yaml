apiVersion: apps/v1
kind: StatefulSet
metadata: {name: neo4j}
spec:
  serviceName: neo4j
  selector: {matchLabels: {app.kubernetes.io/name: neo4j}}
  template:
    metadata:
      labels: {app.kubernetes.io/name: neo4j, app.kubernetes.io/component: store}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 7474
        runAsGroup: 7474
        fsGroup: 7474
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      terminationGracePeriodSeconds: 120
      containers:
        - name: neo4j
          image: neo4j:5.26.29-community
          env:
            # Neo4j takes any other variable that begins with NEO4J_ for a setting.
            - {name: GRAPH_PASSWORD, valueFrom: {secretKeyRef: {name: inside, key: GRAPH_PASSWORD}}}
            - {name: NEO4J_AUTH, value: neo4j/$(GRAPH_PASSWORD)}
            - {name: NEO4J_dbms_usage__report_enabled, value: "false"}
            - {name: NEO4J_server_memory_heap_max__size, value: 512m}
            - {name: NEO4J_server_memory_pagecache_size, value: 256m}
          ports: [{name: bolt, containerPort: 7687}]
          startupProbe: {tcpSocket: {port: bolt}, periodSeconds: 5, timeoutSeconds: 5, failureThreshold: 120}
          readinessProbe: {tcpSocket: {port: bolt}, timeoutSeconds: 5}
          livenessProbe: {tcpSocket: {port: bolt}, timeoutSeconds: 10, failureThreshold: 6}
          resources:
            requests: {cpu: 100m, memory: 1280Mi}
            limits: {memory: 2Gi}
          # Its root is writable, because it rewrites its own settings at start.
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          volumeMounts: [{name: data, mountPath: /data}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 10Gi}}}
---
apiVersion: v1
kind: Service
metadata: {name: neo4j}
spec:
  selector: {app.kubernetes.io/name: neo4j}
  ports: [{name: bolt, port: 7687}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: neo4j}
spec:
  podSelector: {matchLabels: {app.kubernetes.io/name: neo4j}}
  ingress:
    - from: [{podSelector: {matchLabels: {app.kubernetes.io/component: service}}}]
      ports: [{port: 7687}]
