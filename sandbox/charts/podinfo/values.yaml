image: {repository: ghcr.io/stefanprodan/podinfo, tag: 6.7.0}
replicaCount: 1
tolerations: []
ui: {message: ""}
