# The further workspace "second" binds the agent's APIExport too.
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: second-workspace}
spec:
  cluster: second
  requests:
  - verb: create
    object:
      apiVersion: apis.kcp.io/v1alpha1
      kind: APIBinding
      metadata: {name: $(NAMESPACE)}
      spec:
        reference:
          export: {name: $(NAMESPACE), path: "root:$(NAMESPACE)-provider"}
