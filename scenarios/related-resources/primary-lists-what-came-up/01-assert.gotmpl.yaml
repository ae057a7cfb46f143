apiVersion: example.com/v1
kind: CronTab
metadata:
  name: nightly
  annotations:
    related-resources.syncagent.kcp.io/login.0: '{"namespace":"{{ .Namespace }}","name":"reader","apiVersion":"v1","kind":"Secret"}'
    related-resources.syncagent.kcp.io/login.1: '{"namespace":"{{ .Namespace }}","name":"writer","apiVersion":"v1","kind":"Secret"}'
