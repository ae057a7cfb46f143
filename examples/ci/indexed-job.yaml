# Runs three shards side by side. Each pod starts a control plane of its own and
# asks nothing of the cluster that it runs in. Afterwards, apply merge-job.yaml.
# Supply an image with /bin/sh, reconform, your controller and a control plane.
# Delete the Jobs and their claim between runs.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: reconform-reports
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 1Gi}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: reconform-shards
spec:
  completionMode: Indexed
  completions: 3 # the N of --shard
  parallelism: 3
  # A failed shard is a result: it is not tried again, and the others go on.
  backoffLimitPerIndex: 0
  activeDeadlineSeconds: 1800
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: reconform
          # Yours: a shell, reconform, and the files named below.
          image: example.com/my-controller-conformance:1.0.0
          command: [reconform, run]
          args:
            - --subject=/conformance/subject.yaml
            - --bin=/conformance/controller
            - --shard=$(JOB_COMPLETION_INDEX)/3
            - --out=/reports/shards/$(JOB_COMPLETION_INDEX)
          env:
            # A copy of the directory that `reconform setup` prints.
            - {name: KUBEBUILDER_ASSETS, value: /conformance/controlplane}
          resources:
            requests: {cpu: "2", memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: reports, mountPath: /reports}
            - {name: scratch, mountPath: /tmp}
      volumes:
        - name: reports
          persistentVolumeClaim: {claimName: reconform-reports}
        - name: scratch
          emptyDir: {}
