apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shop
  annotations: {konghq.com/protocols: grpcs, konghq.com/methods: GET}
