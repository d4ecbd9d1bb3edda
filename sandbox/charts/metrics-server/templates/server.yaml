{{- /* Upstream's APIService is left out: no real pod would answer it, which breaks API discovery. */}}
{{- $labels := dict "app.kubernetes.io/name" "metrics-server" "app.kubernetes.io/instance" .Release.Name }}
{{- $account := .Values.serviceAccount.name | default .Release.Name }}
apiVersion: v1
kind: ServiceAccount
metadata: {name: {{ $account }}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ .Release.Name }}}
spec:
  replicas: {{ .Values.replicas }}
  selector: {matchLabels: {{ toJson $labels }}}
  template:
    metadata: {labels: {{ merge (dict) $labels (.Values.podLabels | default dict) | toJson }}}
    spec:
      serviceAccountName: {{ $account }}
      {{- toYaml (pick .Values "nodeSelector" "tolerations" "affinity" "topologySpreadConstraints") | nindent 6 }}
      containers:
        - name: metrics-server
          image: {{ .Values.image.repository }}:{{ .Values.image.tag | default (print "v" .Chart.AppVersion) }}
          args: {{ prepend .Values.args (print "--secure-port=" .Values.containerPort) | toJson }}
          ports: [{name: https, containerPort: {{ .Values.containerPort }}}]
          resources: {{ toJson .Values.resources }}
