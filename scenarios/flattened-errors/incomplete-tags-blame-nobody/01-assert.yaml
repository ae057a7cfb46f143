apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: reported}
status: {verdict: Holds}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: nobody-is-blamed}
status: {verdict: Holds}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: nor-elsewhere}
status: {verdict: Holds}
