apiVersion: example.com/v1
kind: CronTab
metadata: {name: fourth}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: linked}
status: {verdict: Holds}
---
# A fault may bring a few refusals. A wrong write would bring one for each primary.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: reconform.test/v1alpha1, kind: Controller, name: subject, ref: agent}
assertAll:
- celExpr: size(agent.status.writes.filter(w, w.code >= 400)) < 4 && agent.status.writes.all(w, w.code < 400 || w.count < 4)
