apiVersion: v1
kind: ConfigMap
metadata: {name: tuning}
---
apiVersion: example.com/v1
kind: CronTab
