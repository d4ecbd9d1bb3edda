apiVersion: v2
name: keelson-manifests
description: Installs the objects given in its values, as they are.
# Raise this with any change to the template, or releases will not be upgraded.
version: 1.0.0
