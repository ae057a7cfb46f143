apiVersion: v1
kind: Secret
metadata: {name: merged}
data: {user: YWRtaW4=} # admin
