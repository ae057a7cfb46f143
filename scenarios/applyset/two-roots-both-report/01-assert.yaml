apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: first-reports}
status: {verdict: Holds}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: second-reports}
status: {verdict: Holds}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: flips-back}
status: {verdict: Holds}
