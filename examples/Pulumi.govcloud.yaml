# The region decides the partition. Only the ARNs that you write yourself need to say so.
config:
  aws:region: us-gov-west-1
  keelson:cluster: {version: "1.36"}
  keelson:nodeGroups:
    core:
      instanceTypes: [m7g.large]
      size: {min: 2, max: 4}
      policyArns: ["arn:aws-us-gov:iam::aws:policy/CloudWatchAgentServerPolicy"]
