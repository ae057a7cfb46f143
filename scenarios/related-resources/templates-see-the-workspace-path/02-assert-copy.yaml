apiVersion: example.com/v1
kind: CronTab
metadata: {name: root-08f382}
