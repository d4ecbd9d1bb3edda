{{- $labels := dict "app.kubernetes.io/name" .Chart.Name "app.kubernetes.io/instance" .Release.Name }}
{{- $account := .Values.serviceAccount.name | default .Release.Name }}
apiVersion: v1
kind: ServiceAccount
metadata: {name: {{ $account }}, annotations: {{ toJson .Values.serviceAccount.annotations }}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ .Release.Name }}}
spec:
  replicas: {{ .Values.replicaCount }}
  selector: {matchLabels: {{ toJson $labels }}}
  template:
    metadata: {labels: {{ merge (dict) $labels (.Values.podLabels | default dict) | toJson }}}
    spec:
      serviceAccountName: {{ $account }}
      {{- toYaml (pick .Values "nodeSelector" "tolerations" "affinity" "topologySpreadConstraints") | nindent 6 }}
      containers:
        - name: {{ .Chart.Name }}
          image: {{ .Values.image.repository }}:{{ .Values.image.tag }}
          resources: {{ toJson .Values.resources }}
          args:
            - --cluster-name={{ required "clusterName is required" .Values.clusterName }}
            - --aws-region={{ .Values.region }}
            - --aws-vpc-id={{ .Values.vpcId }}
