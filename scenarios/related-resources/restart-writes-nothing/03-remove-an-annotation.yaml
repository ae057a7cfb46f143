apiVersion: example.com/v1
kind: CronTab
metadata:
  name: nightly
  annotations: {syncagent.kcp.io/remote-object-namespace: null}
