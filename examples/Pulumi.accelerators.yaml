# GPU and Inferentia groups that scale from zero. The instance type chooses the image.
config:
  aws:region: eu-west-1
  keelson:cluster: {version: "1.36"}
  keelson:nodeGroups:
    core:
      instanceTypes: [m7g.large]
      size: {min: 2, max: 4}
    gpu:
      instanceTypes: [g5.xlarge]
      size: {min: 0, max: 4}
      disk: {sizeGiB: 200}
      taints:
        - {key: nvidia.com/gpu, effect: NoSchedule}
    inference:
      instanceTypes: [inf2.xlarge]
      size: {min: 0, max: 4}
      taints:
        - {key: aws.amazon.com/neuron, effect: NoSchedule}
