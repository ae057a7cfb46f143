apiVersion: reconform.test/v1alpha1
kind: Controller
metadata: {name: team}
spec: {state: Stopped}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
assert: [../fixture-team-synced.yaml]
