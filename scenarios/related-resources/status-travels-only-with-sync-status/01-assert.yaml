apiVersion: example.com/v1
kind: Backup
metadata: {name: plain}
---
apiVersion: example.com/v1
kind: Backup
metadata: {name: tracked}
