# Bottlerocket nodes. `disk` sizes the data volume, which holds images and pods.
config:
  aws:region: eu-west-1
  keelson:cluster: {version: "1.36"}
  keelson:nodeGroups:
    core:
      os: bottlerocket
      instanceTypes: [m7g.large]
      size: {min: 2, max: 4}
      disk: {sizeGiB: 100}
      bottlerocketSettings:
        kernel: {lockdown: integrity}
