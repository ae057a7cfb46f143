apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: too-large}
spec:
  match: {verbs: [patch, update], resource: configmaps}
  action: Respond
  status: 413
---
apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: app}
spec: {parameters: {MODE: safe}}
