apiVersion: kudo.dev/v1beta1
kind: OperatorVersion
metadata: {name: v2}
spec:
  templates:
    app.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: setup}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers: [{name: setup, image: example.test/setup:2}]
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: guard}
spec:
  objects: {apiVersion: batch/v1, kind: Job, name: setup}
  always: >-
    !deleted && object.metadata.uid == first.metadata.uid && object.spec == first.spec &&
    object.metadata.?annotations.orValue({}) == first.metadata.?annotations.orValue({})
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-use-v2.yaml]
