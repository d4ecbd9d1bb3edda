{{- range .Values.kinds }}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: {{ .plural }}.{{ .group }}, annotations: {{ toJson $.Values.additionalAnnotations }}}
spec:
  group: {{ .group }}
  scope: Cluster
  names: {kind: {{ .kind }}, plural: {{ .plural }}}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec: {type: object, required: {{ toJson .required }}, x-kubernetes-preserve-unknown-fields: true}
{{- end }}
