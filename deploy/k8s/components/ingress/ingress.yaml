# Put your own host names here. The cluster's default ingress class serves them.
# The nginx annotations only keep a cluster working until it leaves ingress-nginx, which is retired.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: gateway
  annotations:
    nginx.ingress.kubernetes.io/proxy-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-body-size: 2m
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
    traefik.ingress.kubernetes.io/router.tls: "true"
spec:
  tls:
    - hosts: [brewhouse.example.com]
      secretName: brewhouse-tls
  rules:
    - host: brewhouse.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: gateway, port: {name: http}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: gateway-grpc
  annotations:
    nginx.ingress.kubernetes.io/backend-protocol: GRPC
    # A Play stream is one long request, so its body has no limit.
    nginx.ingress.kubernetes.io/proxy-body-size: "0"
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
    nginx.ingress.kubernetes.io/proxy-send-timeout: "3600"
    traefik.ingress.kubernetes.io/router.tls: "true"
spec:
  tls:
    - hosts: [grpc.brewhouse.example.com]
      secretName: brewhouse-tls
  rules:
    - host: grpc.brewhouse.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: gateway-grpc, port: {name: grpc}}
