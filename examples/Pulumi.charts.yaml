# Any Helm chart: from an HTTP repository, an OCI registry or a folder of the project.
config:
  aws:region: eu-west-1
  keelson:cluster: {version: "1.36"}
  keelson:nodeGroups:
    core:
      instanceTypes: [m7g.large]
      size: {min: 2, max: 4}
  keelson:charts:
    podinfo:
      repository: https://charts.example.com
      version: 6.7.0
      namespace: apps
      values: {replicaCount: 2}
    cache:
      chart: oci://registry.example.com/charts/cache
      version: 1.2.3
      namespace: apps
      timeout: 15m
    hello:
      chart: ./charts/hello
      namespace: apps
      after: [podinfo]
      valuesFiles: [values/hello.yaml]
