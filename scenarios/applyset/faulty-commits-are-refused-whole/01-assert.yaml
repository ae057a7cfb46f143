apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: configsync.gke.io/v1beta1, kind: RepoSync, name: team, ref: team}
assertAll:
- celExpr: team.status.source.commit == 'c2'
- celExpr: >-
    ['no-name.yaml', 'no-kind.yaml', 'no-version.yaml', 'label.yaml', 'namespace.yaml', 'depends.yaml', 'depends-short.yaml'].all(file,
    team.status.source.errors.exists(e, e.errorResources.exists(r, r.sourcePath == file)))
- celExpr: >-
    team.status.conditions.exists(c, c.type == 'Syncing' && c.commit == 'c2' &&
    c.errorSourceRefs == ['status.source.errors'])
