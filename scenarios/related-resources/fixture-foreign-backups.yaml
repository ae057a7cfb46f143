# The workspace gets Backups from another APIExport, whose identity hash is the SHA-256 of its name.
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: foreign-backups}
spec:
  cluster: kcp
  requests:
  - verb: create
    object:
      apiVersion: apis.kcp.io/v1alpha1
      kind: APIResourceSchema
      metadata: {name: $(NAMESPACE).backups.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Backup, listKind: BackupList, plural: backups, singular: backup}
        versions:
        - name: v1
          served: true
          storage: true
          subresources: {status: {}}
          schema:
            type: object
            properties:
              spec: {type: object, x-kubernetes-preserve-unknown-fields: true}
              status: {type: object, x-kubernetes-preserve-unknown-fields: true}
  - verb: create
    object:
      apiVersion: apis.kcp.io/v1alpha1
      kind: APIExport
      metadata: {name: $(NAMESPACE)-backups}
      spec:
        latestResourceSchemas: [$(NAMESPACE).backups.example.com]
  - verb: create
    object:
      apiVersion: apis.kcp.io/v1alpha1
      kind: APIBinding
      metadata: {name: $(NAMESPACE)-backups}
      spec:
        reference:
          export: {name: $(NAMESPACE)-backups, path: "root:$(NAMESPACE)-provider"}
