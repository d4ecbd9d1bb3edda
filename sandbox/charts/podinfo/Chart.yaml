apiVersion: v2
name: podinfo
description: A stand-in for any chart that Keelson does not know.
version: 6.7.0
appVersion: "6.7.0"
