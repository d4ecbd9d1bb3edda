# Who may use the cluster. role/NAME and user/NAME are in this account.
config:
  aws:region: eu-west-1
  keelson:cluster: {version: "1.36"}
  keelson:nodeGroups:
    core:
      instanceTypes: [m7g.large]
      size: {min: 2, max: 4}
  keelson:access:
    admins: [role/platform]
    viewers: [role/developers]
    deployers: [role/deployer]
    entries:
      team-a:
        principalArn: role/team-a
        policies:
          - {name: edit, namespaces: [team-a]}
