{{- $app := printf "%s-cluster-autoscaler" .Values.cloudProvider }}
{{- $name := .Values.fullnameOverride | default (printf "%s-%s" .Release.Name $app) }}
{{- $account := .Values.rbac.serviceAccount.name | default $name }}
{{- $labels := dict "app.kubernetes.io/name" $app "app.kubernetes.io/instance" .Release.Name }}
apiVersion: v1
kind: ServiceAccount
metadata: {name: {{ $account }}, annotations: {{ toJson .Values.rbac.serviceAccount.annotations }}}
{{- /* Like upstream, it renders no Deployment without a cluster to discover. */}}
{{- if .Values.autoDiscovery.clusterName }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ $name }}}
spec:
  replicas: {{ .Values.replicaCount }}
  selector: {matchLabels: {{ toJson $labels }}}
  template:
    metadata: {labels: {{ merge (dict) $labels (.Values.podLabels | default dict) | toJson }}}
    spec:
      serviceAccountName: {{ $account }}
      {{- toYaml (pick .Values "nodeSelector" "tolerations" "affinity" "topologySpreadConstraints") | nindent 6 }}
      containers:
        - name: {{ $app }}
          image: {{ .Values.image.repository }}:{{ .Values.image.tag }}
          env: [{name: AWS_REGION, value: {{ quote .Values.awsRegion }}}]
          resources: {{ toJson .Values.resources }}
          command:
            - ./cluster-autoscaler
            - --node-group-auto-discovery=asg:tag={{ tpl (join "," .Values.autoDiscovery.tags) . }}
            {{- range $flag, $value := .Values.extraArgs }}
            - --{{ $flag }}={{ $value }}
            {{- end }}
{{- end }}
