apiVersion: reconform.test/v1alpha1
kind: Controller
metadata: {name: subject}
spec:
  profile: programmed
  params: {fallback: "true"}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../../flattened-errors/fixture-web.yaml]
