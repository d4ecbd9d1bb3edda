apiVersion: v2
name: aws-load-balancer-controller
description: A stand-in with the value keys and pod labels of the upstream chart.
version: 3.5.0
appVersion: "v3.5.0"
