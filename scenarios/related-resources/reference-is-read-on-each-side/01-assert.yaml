apiVersion: v1
kind: Secret
metadata: {name: login-for-nightly}
data: {password: c3dvcmRmaXNo} # swordfish
