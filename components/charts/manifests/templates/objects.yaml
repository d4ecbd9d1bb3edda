{{- range $kind, $named := .Values.objects }}
{{- range $name, $object := $named }}
---
{{ toJson $object }}
{{- end }}
{{- end }}
