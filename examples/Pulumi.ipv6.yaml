# Pods and services get IPv6 addresses. This cannot be changed once the cluster exists.
config:
  aws:region: eu-west-1
  keelson:cluster:
    version: "1.36"
    ipFamily: ipv6
  keelson:nodeGroups:
    core:
      instanceTypes: [m7g.large]
      size: {min: 2, max: 4}
