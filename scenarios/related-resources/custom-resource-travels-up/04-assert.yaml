apiVersion: example.com/v1
kind: Backup
metadata: {name: monday}
spec: {bytes: 2048}
