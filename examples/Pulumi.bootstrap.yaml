# Kubelet settings, a script that runs before the node joins, and a faster disk.
config:
  aws:region: eu-west-1
  keelson:cluster: {version: "1.36"}
  keelson:nodeGroups:
    core:
      instanceTypes: [m7g.large]
      size: {min: 2, max: 4}
      disk: {sizeGiB: 200, iops: 6000, throughput: 250}
      kubelet:
        maxPods: 25
        flags: [--v=2]
        config: {shutdownGracePeriod: 30s}
      preBootstrap: |
        sysctl -w vm.max_map_count=262144
