# A second Instance. Once it is deployed, the subject has had its chance to act on all that came before.
apiVersion: kudo.dev/v1beta1
kind: OperatorVersion
metadata: {name: bystander}
spec:
  operator: {name: bystander, kind: Operator}
  version: 1.0.0
  templates:
    mark.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: bystander}
  tasks: [{name: mark, kind: Apply, spec: {resources: [mark.yaml]}}]
  plans:
    deploy:
      strategy: serial
      phases: [{name: main, strategy: serial, steps: [{name: all, tasks: [mark]}]}]
---
apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: bystander}
spec: {operatorVersion: {name: bystander}}
