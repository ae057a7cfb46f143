# The values of Secrets have been replaced. If the operator needs valid ones, put them in.
apiVersion: reconform.test/v1alpha1
kind: Replay
metadata:
  name: replay
spec:
  fault: crash:configmaps:1
  patience: 1s
  requests:
  - body: |
      {
        "apiVersion": "v1",
        "data": {
          "password": "c3RhbmQtaW4tMQ=="
        },
        "kind": "Secret",
        "metadata": {
          "name": "login"
        }
      }
    method: POST
    path: /api/v1/namespaces/default/secrets?fieldManager=kubectl-create&fieldValidation=Strict
    wait: 130ms
  - body: |
      {
        "apiVersion": "example.com/v1",
        "kind": "Cache",
        "metadata": {
          "annotations": {
            "kubectl.kubernetes.io/last-applied-configuration": "{\"apiVersion\":\"example.com/v1\",\"kind\":\"Cache\",\"metadata\":{\"annotations\":{},\"name\":\"demo\",\"namespace\":\"default\"},\"spec\":{\"replicas\":2,\"resources\":{\"limits\":{\"memory\":\"256Mi\"}}}}\n"
          },
          "name": "demo",
          "namespace": "default"
        },
        "spec": {
          "replicas": 2,
          "resources": {
            "limits": {
              "memory": "256Mi"
            }
          }
        }
      }
    method: POST
    path: /apis/example.com/v1/namespaces/default/caches?fieldManager=kubectl-client-side-apply&fieldValidation=Strict
    wait: 250ms
  - body: |
      {
        "spec": {
          "replicas": 3
        }
      }
    contentType: application/merge-patch+json
    method: PATCH
    path: /apis/example.com/v1/namespaces/default/caches/demo?fieldManager=kubectl-patch
    wait: 510ms
