{{- $labels := dict "app.kubernetes.io/name" "karpenter" "app.kubernetes.io/instance" .Release.Name }}
{{- $account := .Values.serviceAccount.name | default .Release.Name }}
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
      dnsPolicy: {{ .Values.dnsPolicy }}
      {{- toYaml (pick .Values "nodeSelector" "tolerations" "affinity" "topologySpreadConstraints") | nindent 6 }}
      containers:
        - name: controller
          image: {{ .Values.controller.image.repository }}:{{ .Values.controller.image.tag }}
          resources: {{ toJson .Values.controller.resources }}
          env:
            - {name: CLUSTER_NAME, value: {{ required "settings.clusterName is required" .Values.settings.clusterName | quote }}}
            - {name: CLUSTER_ENDPOINT, value: {{ quote .Values.settings.clusterEndpoint }}}
            - {name: INTERRUPTION_QUEUE, value: {{ quote .Values.settings.interruptionQueue }}}
            - {name: ISOLATED_VPC, value: {{ quote .Values.settings.isolatedVPC }}}
            {{- range .Values.controller.env }}
            - {{ toJson . }}
            {{- end }}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: {{ $account }}, annotations: {{ toJson .Values.serviceAccount.annotations }}}
