# How reconform starts this operator. Every field is optional, and paths are relative to this file.
apiVersion: reconform.test/v1alpha1
name: known
# Arguments that follow the container's own.
args:
- --leader-elect
# Variables that override the container's own.
env:
  DEFECT: cleanup
project:
  # Kustomizations, Helm charts, files or folders that install the operator.
  install:
  - config/default
  # CRDs of other projects that the operator needs.
  # crdDirs: [test/crds]
  # The one container that is run.
  deployment: cache-controller-manager
  container: manager
  # The package that is built to run in its place. `bin: PATH` names a built program instead.
  main: ./cmd
  # ldflags: -X main.version=test
  # tags: netgo
  # Files that the image or an init container would supply.
  # files: {/etc/operator/config.yaml: test/config.yaml}
  # Objects from which `reconform check` starts. By default it uses all that it finds.
  # samples: [config/samples, test/e2e/create, test/e2e/old-version]
  # The stand-in for cert-manager. By default it runs if the manifests or the tests mention it.
  # certManager: true
knownFindings:
- id: cleanup-cache-clusterrole-stays
  reason: The ClusterRole is removed by hand.
hints:
  ignore: [spec.resources]
  values:
    Cache.spec.image: [valkey/valkey:7, valkey/valkey:8]
  statuses:
  - {apiVersion: batch/v1, kind: CronJob, status: {lastScheduleTime: "2026-01-01T00:00:00Z"}}
