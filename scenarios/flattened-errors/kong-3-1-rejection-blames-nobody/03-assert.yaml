apiVersion: reconform.test/v1alpha1
kind: Kong
metadata: {name: kong}
status:
  names:
    consumers: [alice, bob]
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: nobody-is-blamed}
status: {verdict: Holds}
---
apiVersion: reconform.test/v1alpha1
kind: Controller
metadata: {name: subject}
status: {ready: true, starts: 1}
