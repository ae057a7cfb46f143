apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: outage}
status: {fired: 2}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    spec:
      containers:
      - {name: app, image: example.test/app:2}
