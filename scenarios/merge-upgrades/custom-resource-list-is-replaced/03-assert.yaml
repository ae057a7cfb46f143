apiVersion: merge.reconform.test/v1
kind: Widget
metadata: {name: web}
spec: {parts: [bolt]}
