apiVersion: reconform.test/v1alpha1
kind: Controller
metadata: {name: subject}
spec: {state: Stopped}
---
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: scale-copy}
spec:
  requests:
  - verb: patch
    object:
      apiVersion: example.com/v1
      kind: CronTab
      metadata: {name: nightly}
      spec: {replicas: 5}
