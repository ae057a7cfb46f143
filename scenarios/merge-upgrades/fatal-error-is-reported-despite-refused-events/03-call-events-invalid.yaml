apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: forbid}
spec: {status: 422}
---
apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: third}
spec: {operatorVersion: {name: v1}}
