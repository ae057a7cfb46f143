apiVersion: example.com/v1
kind: CronTab
metadata: {name: "{{ .Namespace }}-second"}
spec: {image: second}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: "{{ .Namespace }}-second"}
data: {owner: dave}
