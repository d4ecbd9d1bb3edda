# A sturdy cluster for production. Every key: docs/configuration.md
config:
  aws:region: eu-west-1

  keelson:cluster:
    version: "1.36"
    protect: true # `pulumi destroy` deletes nothing until false has been applied
    zonalShift: true

  keelson:network:
    zones: 3
    egress: nat-per-zone

  # Roles in your account: put your own names here.
  keelson:access:
    admins: [role/platform-admin]
    deployers: [role/deployer] # runs `pulumi up`

  keelson:nodeGroups:
    system:
      instanceTypes: [m7g.large]
      size: {min: 3, max: 6}
    batch: # starts from zero, for pods that tolerate its taint
      capacity: spot
      instanceTypes: [c6a.xlarge, c6i.xlarge, c7i.xlarge]
      size: {min: 0, max: 20}
      labels: {workload: batch}
      taints:
        - {key: dedicated, value: batch, effect: NoSchedule}
      update: {maxUnavailable: "25%"}

  keelson:fargateProfiles:
    jobs:
      selectors:
        - {namespace: jobs}

  # Pods that run as shop/uploader get this role.
  keelson:identities:
    uploader:
      namespace: shop
      serviceAccount: uploader
      policy:
        Statement:
          - {Effect: Allow, Action: "s3:PutObject", Resource: "arn:aws:s3:::shop-uploads/*"}

  keelson:tags:
    environment: prod
