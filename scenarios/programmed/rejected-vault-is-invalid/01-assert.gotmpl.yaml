apiVersion: configuration.konghq.com/v1alpha1
kind: KongVault
metadata: {name: "{{ .Namespace }}"}
status:
  conditions:
  - {type: Programmed, status: "False", reason: Invalid, observedGeneration: 1}
