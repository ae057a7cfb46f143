apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: "{{ .Namespace }}.example.com/v1beta1", kind: Note, name: slow-backups, ref: note}
- {apiVersion: reconform.test/v1alpha1, kind: Controller, name: subject, ref: agent}
assertAll:
- celExpr: note.spec.priority == 'high' && !has(note.status)
- celExpr: >-
    !agent.status.writes.exists(w, w.resource == 'notes' && has(w.subresource) && w.subresource == 'status')
