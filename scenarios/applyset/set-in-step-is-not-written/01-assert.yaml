apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: members}
status: {fired: 0}
---
apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: inventory}
status: {fired: 0}
---
apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: sync}
status: {fired: 0}
