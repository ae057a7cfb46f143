apiVersion: v1
kind: Secret
metadata: {name: red}
---
apiVersion: v1
kind: Secret
metadata: {name: team-red}
