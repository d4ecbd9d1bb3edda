args: []
containerPort: 10250
image: {repository: registry.k8s.io/metrics-server/metrics-server, tag: ""}
replicas: 1
resources: {}
serviceAccount: {name: ""}
tolerations: []
