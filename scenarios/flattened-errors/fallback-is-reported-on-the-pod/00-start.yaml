apiVersion: reconform.test/v1alpha1
kind: Controller
metadata: {name: subject}
spec:
  profile: flattened-errors
  params: {fallback: "true"}
