apiVersion: kudo.dev/v1beta1
kind: OperatorVersion
metadata: {name: v1}
spec:
  templates:
    app.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: setup, annotations: {reconform.test/pods: failed}}
      spec:
        backoffLimit: 0 # A real cluster takes ten minutes over the default six retries.
        template:
          spec:
            restartPolicy: Never
            containers: [{name: setup, image: example.test/setup:1}]
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-use-v1.yaml]
