apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: hold}
spec:
  match: {verbs: [patch, update], resource: reposyncs}
  action: Hold
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-team.yaml]
