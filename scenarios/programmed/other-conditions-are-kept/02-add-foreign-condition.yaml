apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: audit}
spec:
  requests:
  - verb: patch
    subresource: status
    object: {apiVersion: configuration.konghq.com/v1, kind: KongConsumer, metadata: {name: alice}}
    jsonPatch:
    - op: add
      path: /status/conditions/-
      value: {type: Audited, status: "True", reason: Checked, message: "", lastTransitionTime: "2020-01-01T00:00:00Z"}
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata: {name: alice}
username: alicia
