apiVersion: v1
kind: Secret
metadata: {name: alice-jwt}
stringData: {algorithm: XX999}
