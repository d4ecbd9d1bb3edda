# A cluster in a VPC that exists, with its subnets chosen by tag.
config:
  aws:region: eu-west-1
  keelson:cluster: {version: "1.36"}
  keelson:network:
    existing:
      vpcId: vpc-0123456789abcdef0
      subnetTags: {scope: private}
  keelson:nodeGroups:
    core:
      instanceTypes: [m7g.large]
      size: {min: 2, max: 4}
      securityGroups:
        tags: {Name: database-clients} # Must match exactly one group.
