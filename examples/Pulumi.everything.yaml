# Everything that can go together in one stack. It names nothing that must exist beforehand, and is a tour
# rather than advice. IPv6, a network without egress and existing clusters have examples of their own.
config:
  aws:region: eu-west-1

  keelson:cluster:
    version: "1.36"
    protect: false
    serviceCidr: 172.20.0.0/16
    zonalShift: true
    endpoint:
      allowFrom: [10.8.0.0/16]
    logs: {retentionDays: 30}
    encryption: {deletionWindowDays: 7}

  keelson:network:
    cidr: 10.20.0.0/16
    zones: 2
    egress: nat-single
    endpoints: [sqs]
    prefixDelegation: true

  keelson:access:
    oidc:
      issuerUrl: https://login.example.com
      clientId: kubernetes
      groupsClaim: groups
      groupsPrefix: "oidc:"

  keelson:nodeGroups:
    system:
      instanceTypes: [m7g.large]
      size: {min: 2, max: 4}
    batch:
      kind: self-managed
      os: bottlerocket
      capacity: spot
      instanceTypes: [c6a.xlarge, c6i.xlarge]
      size: {min: 0, max: 10}
      labels: {example.com/pool: batch}
      taints:
        - {key: dedicated, value: batch, effect: NoSchedule}

  keelson:fargateProfiles:
    jobs:
      selectors:
        - {namespace: jobs}

  keelson:karpenter:
    pools:
      general:
        capacity: [spot, on-demand]
        architectures: [arm64]
        limits: {cpu: 200}

  keelson:autoMode:
    nodePools: [general-purpose]

  keelson:identities:
    uploader:
      namespace: shop
      serviceAccount: uploader
      policy:
        Statement:
          - {Effect: Allow, Action: "s3:PutObject", Resource: "arn:aws:s3:::example-uploads/*"}
    reporter:
      namespace: jobs
      serviceAccount: reporter
      via: irsa # Pod identity does not work on Fargate.
      policyArns: ["arn:aws:iam::aws:policy/AmazonS3ReadOnlyAccess"]

  keelson:addons:
    aws-ebs-csi-driver: {}
    aws-efs-csi-driver: {}
    amazon-cloudwatch-observability: {}
    external-dns:
      hostedZoneIds: [Z0123456789ABCDEFGHIJ]

  keelson:charts:
    cluster-autoscaler: {enabled: true} # Off by default beside Karpenter.
    aws-load-balancer-controller: {}
    hello:
      chart: ./charts/hello
      namespace: shop
      after: [metrics-server]
      valuesFiles: [values/hello.yaml]

  keelson:tags:
    team: platform
