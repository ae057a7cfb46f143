apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: shop}
status: {loadBalancer: {ingress: [{ip: 192.0.2.10}]}}
