# Nodes in two Local Zones. The account must have opted in to the group us-west-2-lax-1.
config:
  aws:region: us-west-2
  keelson:cluster:
    version: "1.36"
  keelson:network:
    zones: 2
    localZones: [us-west-2-lax-1a, us-west-2-lax-1b]
  keelson:nodeGroups:
    system:
      instanceTypes: [m6i.large]
      size: {min: 2, max: 4}
    edge:
      zones: [us-west-2-lax-1a, us-west-2-lax-1b]
      instanceTypes: [c5.2xlarge]
      size: {min: 2, max: 6}
      disk: {type: gp2} # every Local Zone has this type
