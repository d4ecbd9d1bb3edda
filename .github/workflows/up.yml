# Applies main to dev, and then to prod. A stack is skipped until it has a variable UP_ROLE_<STACK>.
# For another stack, copy a job.
name: Up

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read
  id-token: write

jobs:
  dev:
    if: vars.UP_ROLE_DEV != ''
    uses: ./.github/workflows/up-stack.yml
    secrets: inherit
    with:
      stack: dev
      role: ${{ vars.UP_ROLE_DEV }}

  prod:
    needs: dev
    if: ${{ !cancelled() && vars.UP_ROLE_PROD != '' && (needs.dev.result == 'success' || needs.dev.result == 'skipped') }}
    uses: ./.github/workflows/up-stack.yml
    secrets: inherit
    with:
      stack: prod
      role: ${{ vars.UP_ROLE_PROD }}
