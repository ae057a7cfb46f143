apiVersion: example.com/v1
kind: CronTab
metadata: {name: first}
