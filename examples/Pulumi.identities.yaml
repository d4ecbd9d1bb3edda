# AWS roles for service accounts.
config:
  aws:region: eu-west-1
  keelson:cluster: {version: "1.36"}
  keelson:nodeGroups:
    core:
      instanceTypes: [m7g.large]
      size: {min: 2, max: 4}
  keelson:identities:
    uploader:
      namespace: shop
      serviceAccount: uploader
      policy:
        Statement:
          - {Effect: Allow, Action: "s3:PutObject", Resource: "arn:aws:s3:::example-uploads/*"}
    reporter:
      namespace: shop
      serviceAccount: reporter
      via: irsa # Annotate the service account with the role from the output identityRoleArns.
      policyArns: ["arn:aws:iam::aws:policy/AmazonS3ReadOnlyAccess"]
