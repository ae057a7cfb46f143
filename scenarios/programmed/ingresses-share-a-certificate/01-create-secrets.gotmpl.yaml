{{ range list "shop-tls" "other-tls" -}}
{{ $cert := genSelfSignedCertWithKey "shop.example" nil (list "shop.example") 1 (genPrivateKey "ecdsa") -}}
---
apiVersion: v1
kind: Secret
metadata: {name: {{ . }}}
type: kubernetes.io/tls
data:
  tls.crt: "{{ $cert.Cert | b64enc }}"
  tls.key: "{{ $cert.Key | b64enc }}"
{{ end -}}
