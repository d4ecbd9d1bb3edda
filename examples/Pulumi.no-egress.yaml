# No NAT and no internet gateway. The VPC endpoints follow from the features that are on.
config:
  aws:region: eu-west-1
  keelson:cluster: {version: "1.36"}
  keelson:network:
    egress: none
    endpoints: [secretsmanager] # More, for workloads.
  keelson:mirror:
    charts: https://charts.example.com
    images: 111122223333.dkr.ecr.eu-west-1.amazonaws.com/mirror
  keelson:nodeGroups:
    core:
      instanceTypes: [m7g.large]
      size: {min: 2, max: 4}
