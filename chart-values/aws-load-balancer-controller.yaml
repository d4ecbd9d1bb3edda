# Keelson sets the cluster, region, VPC, image and role itself. See docs/charts.md.
podDisruptionBudget:
  maxUnavailable: 1
resources:
  requests: {cpu: 100m, memory: 128Mi}
  limits: {memory: 512Mi}
