additionalAnnotations: {}
kinds:
  - {group: karpenter.sh, kind: NodePool, plural: nodepools, required: [template]}
  - group: karpenter.k8s.aws
    kind: EC2NodeClass
    plural: ec2nodeclasses
    required: [amiSelectorTerms, securityGroupSelectorTerms, subnetSelectorTerms]
