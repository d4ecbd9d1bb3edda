name: keelson
description: A private, encrypted Amazon EKS cluster
runtime: go
