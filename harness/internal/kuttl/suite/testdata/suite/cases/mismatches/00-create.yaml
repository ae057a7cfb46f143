apiVersion: v1
kind: ConfigMap
metadata: {name: hello}
data: {a: one, b: two}
