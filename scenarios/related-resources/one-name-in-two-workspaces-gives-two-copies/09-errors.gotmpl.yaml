apiVersion: example.com/v1
kind: CronTab
metadata: {name: "{{ .Namespace }}"}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: "{{ .Namespace }}"}
