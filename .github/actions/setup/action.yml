name: Set up Keelson
description: Build the keelson command and the program, and sign in to AWS if a role is given.

inputs:
  role:
    description: The role to assume through OIDC. Without one, Pulumi is not installed either.
    default: ""
  region:
    description: The region to sign in to.
    default: ""
  seconds:
    description: How long the credentials last.
    default: "3600"

runs:
  using: composite
  steps:
    # Keeps Go's module and build caches for as long as go.sum stays the same.
    - uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
      with:
        go-version-file: go.mod
        cache-dependency-path: go.sum

    # The first job to finish saves the cache for all, so every job builds the program too.
    - name: Build
      shell: bash
      run: |
        go build -o "$RUNNER_TEMP/bin/keelson" ./cmd/keelson
        go build -o "$RUNNER_TEMP/program" .
        echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"

    - name: Take Pulumi's version from go.mod
      id: pulumi
      if: inputs.role != ''
      shell: bash
      run: |
        version=$(go list -m -f '{{.Version}}' github.com/pulumi/pulumi/sdk/v3)
        echo "version=${version#v}" >> "$GITHUB_OUTPUT"

    - uses: pulumi/actions@8e5e406f4007fca908480587cb9893c07090f58d # v7.0.0
      if: inputs.role != ''
      with:
        pulumi-version: ${{ steps.pulumi.outputs.version }}

    - uses: aws-actions/configure-aws-credentials@e6de054238d6b7531b4efff3b6587d9aade6a06c # v6.2.3
      if: inputs.role != ''
      with:
        role-to-assume: ${{ inputs.role }}
        aws-region: ${{ inputs.region }}
        role-duration-seconds: ${{ inputs.seconds }}
        role-session-name: github-${{ github.run_id }}
