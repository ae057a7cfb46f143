apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  annotations: {reconform.test/pods: unready}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-use-v2.yaml]
