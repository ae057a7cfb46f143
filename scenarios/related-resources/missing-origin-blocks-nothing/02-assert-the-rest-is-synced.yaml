apiVersion: example.com/v1
kind: CronTab
spec: {token: api}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: tuning}
data: {level: "3"}
