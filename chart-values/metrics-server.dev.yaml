# Laid over metrics-server.yaml for the dev stack, where Fargate bills for each pod.
replicas: 1
