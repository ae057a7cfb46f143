apiVersion: configsync.gke.io/v1beta1
kind: RepoSync
metadata: {name: team}
spec: {sourceFormat: unstructured, sourceType: git, git: {repo: local, auth: none}}
