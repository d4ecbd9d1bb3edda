apiVersion: v2
name: cluster-autoscaler
description: A stand-in with the value keys and pod labels of the upstream chart.
version: 9.59.0
appVersion: "1.35.0"
