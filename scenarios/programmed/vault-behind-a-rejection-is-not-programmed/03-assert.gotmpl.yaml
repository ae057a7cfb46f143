apiVersion: configuration.konghq.com/v1alpha1
kind: KongVault
metadata: {name: "{{ .Namespace }}"}
status:
  conditions:
  - {type: Programmed, status: "True", reason: Programmed, observedGeneration: 1}
