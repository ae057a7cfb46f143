apiVersion: reconform.test/v1alpha1
kind: Controller
metadata: {name: subject}
spec:
  profile: programmed
  params: {fallback: "true", existingObjects: "true"}
