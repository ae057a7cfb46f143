apiVersion: example.com/v1
kind: CronTab
metadata: {name: new-nightly}
---
apiVersion: example.com/v1
kind: CronTab
metadata: {name: new-weekly}
