cloudProvider: aws
awsRegion: ""
autoDiscovery:
  clusterName: ""
  tags:
    - k8s.io/cluster-autoscaler/enabled
    - k8s.io/cluster-autoscaler/{{ .Values.autoDiscovery.clusterName }}
extraArgs: {}
fullnameOverride: ""
image: {repository: registry.k8s.io/autoscaling/cluster-autoscaler, tag: v1.35.0}
rbac:
  serviceAccount: {name: "", annotations: {}}
replicaCount: 1
resources: {}
tolerations: []
