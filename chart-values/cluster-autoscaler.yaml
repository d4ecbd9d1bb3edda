# Keelson sets the region, discovery, image and role itself. See docs/charts.md.
extraArgs:
  balance-similar-node-groups: true
  expander: least-waste
  v: 2
resources:
  requests: {cpu: 100m, memory: 300Mi}
  limits: {memory: 600Mi}
