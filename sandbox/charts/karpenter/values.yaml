affinity:
  podAntiAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      - topologyKey: kubernetes.io/hostname
        labelSelector: {matchLabels: {app.kubernetes.io/name: karpenter}}
controller:
  env: []
  image: {repository: public.ecr.aws/karpenter/controller, tag: 1.14.1}
  resources: {}
dnsPolicy: ClusterFirst
replicas: 2
serviceAccount: {name: "", annotations: {}}
settings: {clusterName: "", clusterEndpoint: "", interruptionQueue: "", isolatedVPC: false}
tolerations: [{key: CriticalAddonsOnly, operator: Exists}]
