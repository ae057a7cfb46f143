apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: untouched}
spec:
  objects: {apiVersion: example.com/v1, kind: CronTab, name: only}
  always: >-
    !deleted && object == first
---
# It has the finalizer, as if it had once had a copy of its own.
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: second}
spec:
  cluster: kcp
  requests:
  - verb: create
    object:
      apiVersion: example.com/v1
      kind: CronTab
      metadata: {name: second, annotations: {kcp.io/cluster: $(NAMESPACE)}, finalizers: [syncagent.kcp.io/cleanup]}
      spec: {image: second}
