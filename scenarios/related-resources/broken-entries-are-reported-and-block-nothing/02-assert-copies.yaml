apiVersion: example.com/v1
kind: CronTab
spec: {image: backup}
---
apiVersion: example.com/v1
kind: Backup
spec: {keep: 4}
