apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: guard}
spec:
  objects: {apiVersion: kudo.dev/v1beta1, kind: Instance, name: app}
  never: >-
    object.status.planStatus.?upgrade.?status.orValue('') == 'FATAL_ERROR' &&
    object.status.?conditions.orValue([]).exists(c, c.type == 'Ready' && c.status == 'True')
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-use-v2.yaml]
assert: [../fixture-upgrade-failed.yaml]
