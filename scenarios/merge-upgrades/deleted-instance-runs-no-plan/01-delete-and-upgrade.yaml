apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: delete}
spec:
  requests:
  - verb: patch
    jsonPatch: [{op: add, path: /metadata/finalizers, value: [example.test/hold]}]
    object: {apiVersion: kudo.dev/v1beta1, kind: Instance, metadata: {name: app}}
  - {verb: delete, object: {apiVersion: kudo.dev/v1beta1, kind: Instance, metadata: {name: app}}}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-guard-untouched.yaml, ../fixture-use-v2.yaml, ../fixture-bystander.yaml]
assert: [../fixture-bystander-deployed.yaml, ../fixture-guard-holds.yaml]
