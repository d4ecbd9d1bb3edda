# Keelson sets the cluster, queue, image and role itself. See docs/karpenter.md.
controller:
  resources:
    requests: {cpu: 500m, memory: 1Gi}
    limits: {memory: 1Gi}
