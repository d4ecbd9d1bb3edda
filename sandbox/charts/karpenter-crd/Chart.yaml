apiVersion: v2
name: karpenter-crd
description: A stand-in that defines NodePool and EC2NodeClass, with their required fields.
version: 1.14.1
appVersion: "1.14.1"
