# Windows nodes beside the Linux ones that run the system pods.
config:
  aws:region: eu-west-1
  keelson:cluster:
    version: "1.36"
  keelson:nodeGroups:
    system:
      instanceTypes: [m7g.large]
      size: {min: 2, max: 4}
    windows:
      os: windows-2022-core
      instanceTypes: [m6i.xlarge]
      size: {min: 1, max: 6}
      image: {release: latest} # AWS withdraws each release after four months
      disk: {sizeGiB: 100}
      taints: # keeps off the Linux pods that name no operating system
        - {key: os, value: windows, effect: NoSchedule}
    build:
      kind: self-managed
      os: windows-2025-full
      instanceTypes: [c6i.2xlarge]
      size: {min: 1, max: 4}
      image: {release: latest}
      disk: {sizeGiB: 200}
      taints:
        - {key: os, value: windows, effect: NoSchedule}
      kubelet:
        flags: ["--system-reserved=memory=2Gi"]
      preBootstrap: |
        Set-TimeZone -Id UTC
