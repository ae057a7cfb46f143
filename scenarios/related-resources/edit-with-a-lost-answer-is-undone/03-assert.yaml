apiVersion: example.com/v1
kind: CronTab
spec: {image: second}
