# A self-managed Spot group with an on-demand floor, beside a managed group.
config:
  aws:region: eu-west-1
  keelson:cluster: {version: "1.36"}
  keelson:nodeGroups:
    core:
      instanceTypes: [m7g.large]
      size: {min: 2, max: 4}
    batch:
      kind: self-managed
      capacity: spot
      instanceTypes: [c6a.xlarge, c6i.xlarge, c7i.xlarge] # The same shape, so that the autoscaler can count on it.
      spotMaxPrice: "0.10"
      onDemandBase: 1
      size: {min: 1, max: 20}
      update: {maxUnavailable: "25%"}
