apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  annotations: {kudo.dev/last-applied-configuration: "{}"}
