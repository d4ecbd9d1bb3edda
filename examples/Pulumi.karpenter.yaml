# Karpenter launches the nodes. Its controller needs a small group, or Fargate, that it does not own.
config:
  aws:region: eu-west-1
  keelson:cluster: {version: "1.36"}
  keelson:nodeGroups:
    system:
      instanceTypes: [m7g.large]
      autoscale: false
      size: {min: 2, max: 2}
      taints:
        - {key: CriticalAddonsOnly, effect: NoSchedule}
  keelson:karpenter:
    pools:
      general:
        capacity: [spot, on-demand]
        architectures: [arm64, amd64]
        limits: {cpu: 200, memory: 800Gi}
        consolidation: {after: 5m}
