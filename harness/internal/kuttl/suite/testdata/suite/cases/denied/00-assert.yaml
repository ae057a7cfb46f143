apiVersion: v1
kind: Secret
metadata: {name: hello}
---
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
timeout: 1
