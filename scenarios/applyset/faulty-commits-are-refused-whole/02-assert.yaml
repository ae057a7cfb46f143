apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: configsync.gke.io/v1beta1, kind: RepoSync, name: team, ref: team}
assertAll:
- celExpr: >-
    ['twice.yaml', 'cycle.yaml', 'dangling.yaml'].all(file,
    team.status.source.errors.exists(e, e.errorResources.exists(r, r.sourcePath == file)))
