# Apply this once the Job of indexed-job.yaml has ended, passed or not. It
# succeeds only if every shard is there and nothing failed.
apiVersion: batch/v1
kind: Job
metadata:
  name: reconform-merge
spec:
  backoffLimit: 0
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
          image: example.com/my-controller-conformance:1.0.0
          command: [reconform, report, merge]
          args: [--out=/reports/merged, /reports/shards]
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: reports, mountPath: /reports}
      volumes:
        - name: reports
          persistentVolumeClaim: {claimName: reconform-reports}
