apiVersion: kuttl.dev/v1beta1
kind: TestStep
delete:
- {apiVersion: reconform.test/v1alpha1, kind: Invariant, name: no-copy}
---
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: accept}
spec:
  cluster: kcp
  requests:
  - verb: patch
    object:
      apiVersion: apis.kcp.io/v1alpha2
      kind: APIBinding
      metadata: {name: $(NAMESPACE)}
    jsonPatch:
    - {op: test, path: /spec/permissionClaims/0/resource, value: configmaps}
    - {op: replace, path: /spec/permissionClaims/0/state, value: Accepted}
