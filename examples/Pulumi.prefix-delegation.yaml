# More pods on each IPv4 node. The pod limit is raised to match.
config:
  aws:region: eu-west-1
  keelson:cluster: {version: "1.36"}
  keelson:network:
    prefixDelegation: true
  keelson:nodeGroups:
    core:
      instanceTypes: [m7g.large]
      size: {min: 2, max: 4}
