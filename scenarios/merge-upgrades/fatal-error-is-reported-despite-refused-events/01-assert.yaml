apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: app}
status:
  planStatus:
    deploy: {status: FATAL_ERROR}
---
apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: refuse}
status: {hasFired: true}
