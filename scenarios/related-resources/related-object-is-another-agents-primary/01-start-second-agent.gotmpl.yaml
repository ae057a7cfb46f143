# The workspace binds a second APIExport, which another agent serves.
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: second-export}
spec:
  cluster: kcp
  requests:
  - verb: create
    object:
      apiVersion: apis.kcp.io/v1alpha1
      kind: APIExport
      metadata:
        name: $(NAMESPACE)-2
        annotations: {apiexports.apis.kcp.io/skip-endpointslice: "true"}
  - verb: create
    object:
      apiVersion: apis.kcp.io/v1alpha1
      kind: APIExportEndpointSlice
      metadata: {name: $(NAMESPACE)-2}
      spec:
        export: {name: $(NAMESPACE)-2}
  - verb: create
    object:
      apiVersion: apis.kcp.io/v1alpha1
      kind: APIBinding
      metadata:
        name: $(NAMESPACE)-2
        labels: {reconform.test/workspace: $(NAMESPACE)}
        annotations: {kcp.io/cluster: $(NAMESPACE)}
      spec:
        reference:
          export: {name: $(NAMESPACE)-2, path: "root:$(NAMESPACE)-provider"}
---
apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-backups"
  labels: {agent: "{{ .Namespace }}-2"}
spec:
  resource: {apiGroup: example.com, kind: Backup}
  naming: {name: second-agents-copy}
---
apiVersion: reconform.test/v1alpha1
kind: Controller
metadata: {name: second}
spec:
  profile: related-resources
  params: {suffix: "-2"}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: backups-bound}
spec:
  cluster: kcp
  objects: {apiVersion: apis.kcp.io/v1alpha1, kind: APIBinding, name: $(NAMESPACE)-2}
  sometime: object.?status.?boundResources.orValue([]).exists(r, r.resource == 'backups')
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
assert: [../assert-backups-bound.yaml]
