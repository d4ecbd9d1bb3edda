apiVersion: v2
name: metrics-server
description: A stand-in with the value keys and pod labels of the upstream chart.
version: 3.13.1
appVersion: "0.8.1"
