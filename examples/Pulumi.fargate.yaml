# A cluster with no EC2 nodes. CoreDNS and metrics-server run on Fargate too.
config:
  aws:region: eu-west-1
  keelson:cluster: {version: "1.36"}
  keelson:fargateProfiles:
    system:
      selectors:
        - {namespace: kube-system}
    apps:
      selectors:
        - {namespace: "team-*"}
