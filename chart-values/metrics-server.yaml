# Keelson sets the port and image itself. See docs/charts.md.
podDisruptionBudget:
  enabled: true
  maxUnavailable: 1
resources:
  requests: {cpu: 100m, memory: 200Mi}
