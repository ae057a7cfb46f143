# The harness accepts each claim that is not rejected.
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: reject}
spec:
  cluster: kcp
  requests:
  - verb: patch
    object:
      apiVersion: apis.kcp.io/v1alpha2
      kind: APIBinding
      metadata: {name: $(NAMESPACE)}
      spec:
        permissionClaims: [{resource: configmaps, verbs: ["*"], selector: {matchAll: true}, state: Rejected}]
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-crontabs-bound.yaml, ../fixture-agent.yaml]
assert: [../assert-crontabs-bound.yaml]
