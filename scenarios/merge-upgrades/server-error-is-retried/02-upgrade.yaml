apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: outage}
spec:
  match: {verbs: [patch, update], group: apps, resource: deployments, name: web}
  action: Respond
  status: 500
  times: 2
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: guard}
spec:
  objects: {apiVersion: kudo.dev/v1beta1, kind: Instance, name: app}
  never: >-
    object.status.planStatus.?upgrade.?status.orValue('') == 'FATAL_ERROR'
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-use-v2.yaml]
assert: [../fixture-upgraded.yaml, ../fixture-guard-holds.yaml]
