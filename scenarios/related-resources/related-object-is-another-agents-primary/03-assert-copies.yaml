apiVersion: example.com/v1
kind: Backup
metadata: {name: weekly}
---
apiVersion: example.com/v1
kind: Backup
metadata: {name: second-agents-copy}
