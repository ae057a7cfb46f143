apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: not-ready-meanwhile}
spec:
  objects: {apiVersion: kudo.dev/v1beta1, kind: Instance, name: app}
  never: >-
    object.status.planStatus.?upgrade.?status.orValue('') == 'IN_PROGRESS' &&
    object.status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')
---
apiVersion: kudo.dev/v1beta1
kind: OperatorVersion
metadata: {name: v2}
spec:
  templates:
    app.yaml: |
      apiVersion: v1
      kind: Secret
      metadata: {name: login}
      stringData: {password: swordfish}
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}, annotations: {reconform.test/pods: unready}}
          spec: {containers: [{name: app, image: example.test/app:1}]}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-use-v2.yaml]
