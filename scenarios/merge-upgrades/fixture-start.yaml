# Two versions whose plans all apply app.yaml. Each scenario patches that template in. The plans differ only in
# name, so that a status says which change it is about.
apiVersion: kudo.dev/v1beta1
kind: OperatorVersion
metadata: {name: v1}
spec:
  operator: {name: shop, kind: Operator}
  version: 1.0.0
  tasks: [{name: app, kind: Apply, spec: {resources: [app.yaml]}}]
  plans:
    deploy: &plan
      strategy: serial
      phases: [{name: main, strategy: serial, steps: [{name: all, tasks: [app]}]}]
    update: *plan
    upgrade: *plan
---
apiVersion: kudo.dev/v1beta1
kind: OperatorVersion
metadata: {name: v2}
spec:
  operator: {name: shop, kind: Operator}
  version: 2.0.0
  tasks: [{name: app, kind: Apply, spec: {resources: [app.yaml]}}]
  plans:
    deploy: &plan
      strategy: serial
      phases: [{name: main, strategy: serial, steps: [{name: all, tasks: [app]}]}]
    update: *plan
    upgrade: *plan
---
apiVersion: reconform.test/v1alpha1
kind: Controller
metadata: {name: subject}
spec: {profile: merge-upgrades}
