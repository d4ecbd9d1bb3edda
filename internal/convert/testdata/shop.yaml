# A new VPC, managed groups, and most of what a production file holds.
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata:
  name: shop
  region: eu-west-1
  version: "1.35"
  tags: {team: payments, cost-centre: "0042"}
availabilityZones: [eu-west-1a, eu-west-1c]
vpc:
  cidr: 10.24.0.0/16
  nat: {gateway: Single}
  clusterEndpoints: {publicAccess: true, privateAccess: true}
  publicAccessCIDRs: [203.0.113.0/24]
  extraCIDRs: [10.8.0.0/16]
kubernetesNetworkConfig: {ipFamily: IPv4, serviceIPv4CIDR: 172.21.0.0/16}
upgradePolicy: {supportType: EXTENDED}
zonalShiftConfig: {enabled: true}
secretsEncryption:
  keyARN: arn:aws:kms:eu-west-1:210987654321:key/5b1c7e0a-93d2-4f68-8a41-c0de7f3b2a19
cloudWatch:
  clusterLogging: {enableTypes: [api, audit], logRetentionInDays: 30}
accessConfig:
  authenticationMode: API_AND_CONFIG_MAP
  bootstrapClusterCreatorAdminPermissions: false
  accessEntries:
    - principalARN: arn:aws:iam::210987654321:role/checkout-team
      kubernetesUsername: checkout
      kubernetesGroups: [checkout]
      accessPolicies:
        - policyARN: arn:aws:eks::aws:cluster-access-policy/AmazonEKSEditPolicy
          accessScope: {type: namespace, namespaces: [checkout]}
        - policyARN: arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy
          accessScope: {type: cluster}
iamIdentityMappings:
  - {arn: "arn:aws:iam::210987654321:role/OnCall", username: on-call, groups: ["system:masters", pager], noDuplicateARNs: true}
  - arn: arn:aws:iam::210987654321:role/other-nodes
    username: "system:node:{{EC2PrivateDNSName}}"
    groups: ["system:bootstrappers", "system:nodes"]
identityProviders:
  - {name: staff, type: oidc, issuerURL: "https://login.example.com", clientID: kubectl, groupsClaim: teams, requiredClaims: {mfa: "true"}}
iam:
  withOIDC: true
  serviceRolePermissionsBoundary: &boundary arn:aws:iam::210987654321:policy/platform-limit
  serviceAccounts:
    - metadata: {name: receipts, namespace: checkout}
      attachPolicyARNs: ["arn:aws:iam::210987654321:policy/receipts"]
      permissionsBoundary: *boundary
    - metadata: {name: nightly, namespace: reports}
      attachPolicy:
        Version: 2012-10-17
        Statement: {Effect: Allow, Action: "sqs:ReceiveMessage", Resource: "arn:aws:sqs:eu-west-1:210987654321:orders"}
      wellKnownPolicies: {certManager: true}
    - metadata: {name: aws-load-balancer-controller, namespace: kube-system}
      wellKnownPolicies: {awsLoadBalancerController: true}
  podIdentityAssociations:
    - {namespace: search, serviceAccountName: indexer, roleARN: "arn:aws:iam::210987654321:role/indexer"}
    - {namespace: ci, serviceAccountName: builder, wellKnownPolicies: {imageBuilder: true}}
addons:
  - name: vpc-cni
    version: latest
    attachPolicyARNs: ["arn:aws:iam::aws:policy/AmazonEKS_CNI_Policy"]
    configurationValues: '{"env": {"WARM_IP_TARGET": "4"}}'
    resolveConflicts: overwrite
  - name: coredns
    version: v1.13.2-eksbuild.1
    configurationValues: |
      replicaCount: 3
managedNodeGroups:
  - name: core
    instanceType: m7g.xlarge
    minSize: 3
    maxSize: 9
    desiredCapacity: 4
    privateNetworking: true
    volumeSize: 120
    volumeType: gp3
    volumeIOPS: 4000
    volumeThroughput: 250
    volumeEncrypted: true
    labels: {tier: "1"}
    tags: {k8s.io/cluster-autoscaler/enabled: "true", owner: platform}
    updateConfig: {maxUnavailablePercentage: 25}
    nodeRepairConfig: {enabled: false}
    ssh: {allow: true, publicKeyName: break-glass}
    preBootstrapCommands: ["cd /opt && touch ready", "sysctl -w vm.max_map_count=262144"]
    overrideBootstrapCommand: |
      apiVersion: node.eks.aws/v1alpha1
      kind: NodeConfig
      spec:
        kubelet:
          config: {maxPods: 58, shutdownGracePeriod: 30s}
    iam:
      attachPolicyARNs: ["arn:aws:iam::aws:policy/AmazonEKSWorkerNodePolicy", "arn:aws:iam::210987654321:policy/node-logs"]
      withAddonPolicies: {autoScaler: true, ebs: true, efs: false}
  - name: Batch_Jobs
    amiFamily: Bottlerocket
    instanceTypes: [c6i.2xlarge, c6a.2xlarge]
    spot: true
    minSize: 0
    maxSize: 20
    availabilityZones: [eu-west-1a]
    taints: [{key: batch, value: "yes", effect: NoSchedule}]
    bottlerocket: {enableAdminContainer: true, settings: {kernel: {sysctl: {vm.swappiness: "10"}}}}
fargateProfiles:
  - name: reports
    selectors: [{namespace: reports, labels: {schedule: nightly}}]
    tags: {owner: finance}
