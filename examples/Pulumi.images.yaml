# Three ways to choose an image. With none of them, a group keeps its image until its minor changes.
config:
  aws:region: eu-west-1
  keelson:cluster: {version: "1.36"}
  keelson:nodeGroups:
    pinned:
      instanceTypes: [m7g.large]
      size: {min: 2, max: 4}
      image: {release: 1.36.2-20261201}
    following:
      instanceTypes: [m7g.large]
      size: {min: 0, max: 4}
      image: {release: latest} # Rolls at the first `pulumi up` after each AWS release.
    custom:
      instanceTypes: [m7i.large]
      size: {min: 0, max: 4}
      image: {id: ami-0123456789abcdef0} # Built on AL2023, as `os` says by default.
