# The provider's workspace. There is one apiserver, so every workspace shows this object.
apiVersion: core.kcp.io/v1alpha1
kind: LogicalCluster
metadata:
  name: cluster
  annotations: {kcp.io/cluster: provider, kcp.io/path: "root:provider"}
