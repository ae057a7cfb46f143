apiVersion: example.test/v1
kind: Echo
metadata: {name: hello}
spec: {as: configmaps}
