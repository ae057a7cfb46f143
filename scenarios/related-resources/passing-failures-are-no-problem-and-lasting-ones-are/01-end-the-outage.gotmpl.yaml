apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: forbidden}
spec:
  objects: {apiVersion: v1, kind: Event, namespace: default}
  sometime: object.involvedObject.?name.orValue('') == '{{ .Namespace }}-crontabs' && object.type == 'Warning'
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
delete:
- {apiVersion: reconform.test/v1alpha1, kind: Fault, name: outage}
assert: [../assert-crontabs-bound.yaml]
