apiVersion: reconform.test/v1alpha1
kind: Source
metadata: {name: team}
spec:
  revision: c2
  files:
  - {name: login.yaml, objects: [{apiVersion: v1, kind: Secret, metadata: {name: login}}]}
