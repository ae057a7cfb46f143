apiVersion: example.com/v1
kind: CronTab
metadata: {name: nightly}
status: {phase: Running, percent: 40}
