apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: configsync.gke.io/v1beta1, kind: RootSync, namespace: config-management-system, name: "{{ .Namespace }}", ref: root}
- {apiVersion: "{{ .Namespace }}.example.test/v1", kind: Widget, name: gear, ref: gear}
assertAll:
- celExpr: root.status.sync.commit == 'c2' && size(root.status.sync.errors) > 0 && root.status.sync.errors.all(e, e.code == '2009')
- celExpr: >-
    !('example.test/size' in gear.metadata.labels)
