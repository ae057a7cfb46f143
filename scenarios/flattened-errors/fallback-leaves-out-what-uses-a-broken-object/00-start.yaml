apiVersion: reconform.test/v1alpha1
kind: Controller
metadata: {name: subject}
spec:
  profile: flattened-errors
  params: {fallback: "true"}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-web.yaml]
