apiVersion: v1
kind: ConfigMap
metadata: {name: second}
data: {from: a}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: first}
data: {from: b}
