apiVersion: v1
kind: Secret
metadata: {name: old}
---
apiVersion: v1
kind: Secret
metadata: {name: new}
