# Marks this folder as the examples' project, so that their local chart and values file are found here.
# To build one, copy it beside the Pulumi.yaml in the checkout's root.
name: keelson
runtime: go
