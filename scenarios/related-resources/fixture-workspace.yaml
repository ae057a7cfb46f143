# An empty APIExport, its endpoint slice, and a workspace that binds it. All are named after the scenario's namespace.
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: workspace}
spec:
  cluster: kcp
  requests:
  - verb: create
    object:
      apiVersion: apis.kcp.io/v1alpha1
      kind: APIExport
      metadata:
        name: $(NAMESPACE)
        annotations: {kcp.io/cluster: provider, apiexports.apis.kcp.io/skip-endpointslice: "true"}
  - verb: create
    object:
      apiVersion: apis.kcp.io/v1alpha1
      kind: APIExportEndpointSlice
      metadata:
        name: $(NAMESPACE)
        annotations: {kcp.io/cluster: provider}
      spec:
        export: {name: $(NAMESPACE)}
  - verb: create
    object:
      apiVersion: apis.kcp.io/v1alpha1
      kind: APIBinding
      metadata:
        name: $(NAMESPACE)
        labels: {reconform.test/workspace: $(NAMESPACE)}
        annotations: {kcp.io/cluster: $(NAMESPACE)}
      spec:
        reference:
          export: {name: $(NAMESPACE), path: "root:$(NAMESPACE)-provider"}
