apiVersion: v1
kind: Secret
metadata: {name: alice-login}
data: {password: Zm9yLWFsaWNl} # for-alice
