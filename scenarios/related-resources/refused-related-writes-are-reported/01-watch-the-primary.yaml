apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: nothing-listed}
spec:
  cluster: kcp
  objects: {apiVersion: example.com/v1, kind: CronTab}
  never: object.metadata.annotations.exists(key, key.startsWith('related-resources.syncagent.kcp.io/'))
