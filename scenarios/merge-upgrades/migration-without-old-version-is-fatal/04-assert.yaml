apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: app}
status:
  planStatus:
    update: {status: FATAL_ERROR}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: guard}
status: {verdict: Holds}
