apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: hold}
spec:
  match: {verbs: [delete], group: apps, resource: deployments, name: web}
  action: Hold
---
apiVersion: kudo.dev/v1beta1
kind: Instance
metadata:
  name: app
  annotations: {reconform.test/recreate: "true"}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-strip-base.yaml, ../fixture-guard-in-place.yaml, ../fixture-use-v2.yaml]
