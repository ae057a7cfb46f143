apiVersion: kuttl.dev/v1beta1
kind: TestSuite
startKIND: true
kindContainers: [example.test/echo:1]
crdDir: crds
testDirs: [cases]
timeout: 10
commands:
- command: kubectl create configmap from-command --from-literal=who=$SUITE_WHO
  namespaced: true
# The shell stays, as it does under make.
- script: cd . && "$ECHO_CONTROLLER"; true
  background: true
- command: "true"
  background: true
