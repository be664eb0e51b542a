apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: gateway
  annotations:
    nginx.ingress.kubernetes.io/proxy-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-request-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3660" # past the longest deadline
    nginx.ingress.kubernetes.io/proxy-body-size: 256m # sources.upload_bytes
spec:
  tls: [{hosts: [moot.example.com], secretName: moot-tls}]
  rules:
    - host: moot.example.com
      http:
        paths:
          - {path: /, pathType: Prefix, backend: {service: {name: gateway, port: {name: http}}}}
