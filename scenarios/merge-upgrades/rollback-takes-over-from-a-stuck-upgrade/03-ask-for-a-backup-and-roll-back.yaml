apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: app}
spec:
  planExecution: {planName: backup, uid: first}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: not-yet}
spec:
  objects: {apiVersion: v1, kind: ConfigMap, name: backup}
  never: "true"
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-use-v1.yaml]
