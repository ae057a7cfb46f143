apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: bad-pattern}
status: {verdict: Holds}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: bad-name}
status: {verdict: Holds}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: one-destination}
status: {verdict: Holds}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: unequal-lists}
status: {verdict: Holds}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: copy-stays}
status: {verdict: Holds}
