apiVersion: example.com/v1
kind: CronTab
metadata: {name: nightly}
spec: {settings: [tuning, extra]}
