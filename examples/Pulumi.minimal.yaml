# The least that works: a region, a version and some compute.
config:
  aws:region: eu-west-1
  keelson:cluster: {version: "1.36"}
  keelson:nodeGroups:
    core:
      instanceTypes: [m7g.large]
      size: {min: 2, max: 4}
