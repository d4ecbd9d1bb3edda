# A cluster that machines in your own data centre can join, over a transit gateway.
config:
  aws:region: eu-west-1
  keelson:cluster:
    version: "1.36"
  keelson:hybridNodes:
    nodeCidrs: [10.80.0.0/20]
    podCidrs: [10.85.0.0/16]
    gatewayId: tgw-0123456789abcdef0
  keelson:nodeGroups:
    system:
      instanceTypes: [m7g.large]
      size: {min: 2, max: 4}
