apiVersion: v1
kind: ConfigMap
metadata: {name: "{{ .Namespace }}"}
data: {owner: carol}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: "{{ .Namespace }}-second"}
data: {owner: bob}
