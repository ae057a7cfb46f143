apiVersion: v1
kind: ConfigMap
metadata: {name: hello}
data:
  a: uno
  b: dos
---
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
timeout: 1
collectors:
- command: echo collected
- pod: web
