apiVersion: v1
kind: ConfigMap
metadata:
  name: orphan
  ownerReferences: [{kind: Instance, name: app, controller: true}]
data: {mode: fast}
