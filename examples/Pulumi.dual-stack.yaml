# An IPv4 cluster whose load balancers can take IPv6 too, with nodes named after their instance.
config:
  aws:region: eu-west-1
  keelson:cluster:
    version: "1.36"
  keelson:network:
    dualStack: true
    hostnameType: resource-name
  keelson:nodeGroups:
    core:
      instanceTypes: [m7g.large]
      size: {min: 2, max: 4}
