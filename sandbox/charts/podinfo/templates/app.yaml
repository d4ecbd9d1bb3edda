apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ .Release.Name }}}
spec:
  replicas: {{ .Values.replicaCount }}
  selector: {matchLabels: {app.kubernetes.io/name: {{ .Release.Name }}}}
  template:
    metadata: {labels: {app.kubernetes.io/name: {{ .Release.Name }}}}
    spec:
      {{- toYaml (pick .Values "nodeSelector" "tolerations" "affinity" "topologySpreadConstraints") | nindent 6 }}
      containers:
        - name: podinfo
          image: {{ .Values.image.repository }}:{{ .Values.image.tag }}
          env: [{name: PODINFO_UI_MESSAGE, value: {{ quote .Values.ui.message }}}]
