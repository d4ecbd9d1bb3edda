# Add a group to a cluster that something else made. Its version and network are read from it,
# nothing is installed unless it is listed, and destroy leaves the cluster as it was.
config:
  aws:region: eu-west-1
  keelson:cluster:
    name: legacy
    existing: true
  keelson:nodeGroups:
    trial:
      instanceTypes: [m7g.large]
      size: {min: 1, max: 3}
