# EKS Auto Mode alone: AWS runs the nodes, their networking and DNS. Switch it off with `enabled: false`.
config:
  aws:region: eu-west-1
  keelson:cluster: {version: "1.36"}
  keelson:autoMode:
    nodePools: [general-purpose, system]
