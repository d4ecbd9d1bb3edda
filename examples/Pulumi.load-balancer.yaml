# The AWS Load Balancer Controller, with its role. Other charts wait for its webhook.
config:
  aws:region: eu-west-1
  keelson:cluster: {version: "1.36"}
  keelson:nodeGroups:
    core:
      instanceTypes: [m7g.large]
      size: {min: 2, max: 4}
  keelson:charts:
    aws-load-balancer-controller: {enabled: true}
