apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: app}
spec: {parameters: {MODE: safe}}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
assert: [../fixture-updated.yaml]
