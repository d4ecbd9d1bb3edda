# A fixed number of public nodes with SSH from the office. Other groups have Session Manager only.
config:
  aws:region: eu-west-1
  keelson:cluster: {version: "1.36"}
  keelson:nodeGroups:
    core:
      instanceTypes: [m7g.large]
      size: {min: 2, max: 4}
    edge:
      instanceTypes: [c7g.large]
      placement: public
      zones: [eu-west-1a]
      autoscale: false
      size: {min: 1, max: 3, desired: 2}
      ssh: {keyName: ops, allowFrom: [203.0.113.0/24]}
      monitoring: true
