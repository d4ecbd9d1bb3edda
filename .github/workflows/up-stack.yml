# Applies one stack, in the GitHub environment of the same name. Give prod's environment required reviewers.
name: Up one stack

on:
  workflow_call:
    inputs:
      stack:
        type: string
        required: true
      role:
        type: string
        required: true

permissions:
  contents: read
  id-token: write

jobs:
  up:
    name: Up ${{ inputs.stack }}
    environment: ${{ inputs.stack }}
    # An update is never cancelled: that would leave the stack locked and half applied.
    concurrency:
      group: up-${{ inputs.stack }}
      cancel-in-progress: false
    runs-on: ubuntu-latest
    timeout-minutes: 240
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false

      # A late approval or a re-run would otherwise undo what was merged since.
      - name: Refuse anything but the newest commit of main
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          newest=$(gh api "repos/$GITHUB_REPOSITORY/commits/heads/main" --jq .sha)
          if [ "$newest" != "$GITHUB_SHA" ]; then
            echo "::error::Nothing was applied: main is now at $newest. Use the run for that commit."
            exit 1
          fi

      - uses: ./.github/actions/setup
        with:
          role: ${{ inputs.role }}
          region: ${{ vars.AWS_REGION }}
          # A version upgrade rolls every node, and outlasts the default hour.
          seconds: "14400"

      - name: Up
        env:
          STACK: ${{ inputs.stack }}
          TUNNEL: ${{ vars.TUNNEL }}
          PULUMI_BACKEND_URL: ${{ vars.PULUMI_BACKEND_URL }}
          PULUMI_ACCESS_TOKEN: ${{ secrets.PULUMI_ACCESS_TOKEN }}
          PULUMI_CONFIG_PASSPHRASE: ${{ secrets.PULUMI_CONFIG_PASSPHRASE }}
        run: |
          up=(pulumi up --stack "$STACK" --yes --non-interactive)
          if [ "$TUNNEL" = false ]; then
            exec "${up[@]}"
          fi
          exec keelson tunnel --stack "$STACK" -- "${up[@]}"
