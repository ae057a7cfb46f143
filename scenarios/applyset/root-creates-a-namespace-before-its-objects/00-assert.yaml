apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: hold}
status: {hasFired: true}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {owner: nobody}
