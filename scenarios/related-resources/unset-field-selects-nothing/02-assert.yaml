apiVersion: v1
kind: Secret
metadata: {name: team-red}
---
apiVersion: v1
kind: Secret
metadata: {name: red}
