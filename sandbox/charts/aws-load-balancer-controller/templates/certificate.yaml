{{- /*
Like upstream, each render makes a new certificate unless told to keep the live one.
The webhooks themselves are left out: no real pod would answer them.
*/}}
{{- $live := lookup "v1" "Secret" .Release.Namespace "aws-load-balancer-tls" }}
apiVersion: v1
kind: Secret
metadata: {name: aws-load-balancer-tls}
type: kubernetes.io/tls
{{- if and .Values.keepTLSSecret $live }}
data: {{ toJson $live.data }}
{{- else }}
{{- $pair := genSelfSignedCert "aws-load-balancer-webhook-service" nil nil 1 }}
data: {tls.crt: {{ b64enc $pair.Cert }}, tls.key: {{ b64enc $pair.Key }}}
{{- end }}
