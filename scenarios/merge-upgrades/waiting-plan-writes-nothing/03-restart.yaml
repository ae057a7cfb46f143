apiVersion: reconform.test/v1alpha1
kind: Controller
metadata: {name: subject}
spec: {restarts: 1}
