apiVersion: example.com/v1
kind: CronTab
metadata: {name: only}
spec: {image: first}
