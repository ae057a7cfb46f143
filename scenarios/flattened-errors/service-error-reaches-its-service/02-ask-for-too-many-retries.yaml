apiVersion: v1
kind: Service
metadata:
  name: web
  annotations: {konghq.com/retries: "99999"}
