# An old file: a VPC that exists, self-managed groups and a version that is gone.
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: {name: warehouse, region: us-east-2, version: 1.20}
vpc:
  id: vpc-07c1d2e3f4a5b6978
  cidr: 172.30.0.0/16
  sharedNodeSecurityGroup: sg-0aa1b2c3d4e5f6071
  subnets:
    private:
      us-east-2a: {id: subnet-0a1a2a3a4a5a6a7a8, cidr: 172.30.0.0/20}
      back: {id: subnet-0b1b2b3b4b5b6b7b8}
    public:
      front: {id: subnet-0c1c2c3c4c5c6c7c8}
nodeGroups:
  - &base
    name: workers
    amiFamily: AmazonLinux2
    instanceName: warehouse-worker
    maxPodsPerNode: 40
    kubeletExtraConfig: {kubeReserved: {cpu: 200m}, serializeImagePulls: no}
    enableDetailedMonitoring: yes
    asgSuspendProcesses: [AZRebalance]
  - <<: *base
    name: edge
    instanceType: c6i.large
    desiredCapacity: 3
    subnets: [front]
    disablePodIMDS: true
    targetGroupARNs: ["arn:aws:elasticloadbalancing:us-east-2:210987654321:targetgroup/edge/73e2d6bc24d8a067"]
    securityGroups: {attachIDs: [sg-0bb1b2c3d4e5f6072], withShared: true}
    taints: {edge: "true:NoSchedule", drain: ":PreferNoSchedule"}
  - name: cheap
    minSize: 0
    maxSize: 12
    volumeType: io2
    volumeKmsKeyID: alias/warehouse-disks
    instancesDistribution:
      instanceTypes: [r6i.large, r6a.large]
      maxPrice: 0.090
      onDemandBaseCapacity: 1
      onDemandPercentageAboveBaseCapacity: 20
      spotAllocationStrategy: capacity-optimized
    iam: {withAddonPolicies: {externalDNS: true, xRay: true}}
karpenter: {version: 0.31.4, withSpotInterruptionQueue: true}
addons:
  - {name: kube-proxy, version: v1.20.15-eksbuild.2}
