clusterName: ""
region: ""
vpcId: ""
image: {repository: public.ecr.aws/eks/aws-load-balancer-controller, tag: v3.5.0}
keepTLSSecret: false
replicaCount: 2
resources: {}
serviceAccount: {name: "", annotations: {}}
tolerations: []
