# Sign-in through your own OpenID Connect provider. Bind the oidc: groups with RBAC.
config:
  aws:region: eu-west-1
  keelson:cluster: {version: "1.36"}
  keelson:nodeGroups:
    core:
      instanceTypes: [m7g.large]
      size: {min: 2, max: 4}
  keelson:access:
    oidc:
      issuerUrl: https://login.example.com
      clientId: kubernetes
      usernameClaim: email
      groupsClaim: groups
      groupsPrefix: "oidc:"
