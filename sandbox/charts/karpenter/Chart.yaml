apiVersion: v2
name: karpenter
description: A stand-in with the value keys and pod labels of the upstream chart.
version: 1.14.1
appVersion: "1.14.1"
