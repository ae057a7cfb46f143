apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: issue-login}
spec:
  requests:
  - verb: create
    owner: {apiVersion: example.com/v1, kind: CronTab, name: nightly}
    object:
      apiVersion: v1
      kind: Secret
      metadata: {name: admin}
      data: {password: c3dvcmRmaXNo} # swordfish
