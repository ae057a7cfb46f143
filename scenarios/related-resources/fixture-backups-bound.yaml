# A workspace serves Backups only once the agent has published them and kcp has bound them.
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: backups-bound}
spec:
  cluster: kcp
  objects: {apiVersion: apis.kcp.io/v1alpha1, kind: APIBinding, name: $(NAMESPACE)}
  sometime: object.?status.?boundResources.orValue([]).exists(r, r.resource == 'backups')
