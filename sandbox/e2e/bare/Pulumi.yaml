name: keelson
description: Registers the resources of a recorded preview, and does nothing else
runtime: go
