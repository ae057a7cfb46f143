apiVersion: v1
kind: ConfigMap
metadata: {name: "service-job-{{ .Namespace }}"}
data: {level: "3"}
