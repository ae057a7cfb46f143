apiVersion: v1
kind: Service
metadata:
  name: web
  annotations: {konghq.com/retries: "3"}
---
apiVersion: v1
kind: Service
metadata:
  name: canary
  annotations: {konghq.com/retries: "3"}
