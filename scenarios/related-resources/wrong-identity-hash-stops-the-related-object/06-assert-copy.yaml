apiVersion: support.example.com/v1beta1
kind: Case
metadata: {name: slow-backups}
spec: {priority: high}
