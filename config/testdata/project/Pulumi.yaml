name: keelson
runtime: go
