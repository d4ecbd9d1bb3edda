# A cheap cluster to develop on. Every key: docs/configuration.md
config:
  aws:region: eu-west-1

  keelson:cluster:
    version: "1.36"
    protect: false # `pulumi destroy` just works
    logs: {retentionDays: 7}
    encryption: {deletionWindowDays: 7}

  keelson:network:
    zones: 2
    egress: nat-single # one NAT gateway serves both zones

  keelson:nodeGroups:
    spot:
      capacity: spot
      instanceTypes: [m6a.large, m6i.large, m7i.large] # several pools, so that one running dry stalls nothing
      size: {min: 1, max: 4}

  # DNS and metrics stay up when Spot takes the nodes back.
  keelson:fargateProfiles:
    system:
      selectors:
        - {namespace: kube-system, labels: {k8s-app: kube-dns}}
        - {namespace: kube-system, labels: {app.kubernetes.io/name: metrics-server}}
