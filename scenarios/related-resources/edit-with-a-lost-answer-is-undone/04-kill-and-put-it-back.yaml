apiVersion: reconform.test/v1alpha1
kind: Controller
metadata: {name: subject}
spec: {state: Killed}
---
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: undo}
spec:
  cluster: kcp
  requests:
  - verb: patch
    object: {apiVersion: example.com/v1, kind: CronTab, metadata: {name: nightly}, spec: {image: first}}
