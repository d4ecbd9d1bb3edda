# EKS add-ons. These known ones get their roles by themselves.
config:
  aws:region: eu-west-1
  keelson:cluster: {version: "1.36"}
  keelson:nodeGroups:
    core:
      instanceTypes: [m7g.large]
      size: {min: 2, max: 4}
  keelson:addons:
    coredns:
      values: {replicaCount: 3}
    aws-ebs-csi-driver: {} # With an encrypted gp3 class as the default.
    aws-efs-csi-driver: {}
    amazon-cloudwatch-observability: {}
    external-dns:
      hostedZoneIds: [Z0123456789ABCDEFGHIJ] # It can change no other zone.
