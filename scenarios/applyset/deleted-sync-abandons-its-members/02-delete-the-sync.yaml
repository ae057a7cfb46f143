apiVersion: kuttl.dev/v1beta1
kind: TestStep
delete:
- {apiVersion: configsync.gke.io/v1beta1, kind: RepoSync, name: team}
