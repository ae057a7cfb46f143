apiVersion: kuttl.dev/v1beta1
kind: TestStep
delete:
- {apiVersion: reconform.test/v1alpha1, kind: Invariant, name: never-programmed}
---
apiVersion: reconform.test/v1alpha1
kind: Kong
metadata: {name: kong}
spec:
  fault: {status: 201, body: '{}'}
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata: {name: dave}
username: david
