apiVersion: "{{ .Namespace }}.example.test/v1"
kind: Widget
metadata:
  name: gear
  labels: {example.test/size: large}
