# Previews each stack that has a variable PREVIEW_ROLE_<STACK>, and keeps one comment for each on the pull request.
# docs/pull-requests.md says how to set it up. Until then it previews nothing, and passes.
name: Preview

# Never pull_request_target: a preview runs the pull request's code.
on: pull_request

permissions:
  contents: read

concurrency:
  group: preview-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  stacks:
    # Forks and Dependabot get no credentials.
    if: github.event.pull_request.head.repo.full_name == github.repository && github.actor != 'dependabot[bot]'
    runs-on: ubuntu-latest
    timeout-minutes: 5
    outputs:
      stacks: ${{ steps.list.outputs.stacks }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: List the stacks that have a role
        id: list
        env:
          VARIABLES: ${{ toJSON(vars) }}
        run: |
          stacks=$(jq --null-input --compact-output '[$ARGS.positional[]
            | capture("^Pulumi\\.(?<name>[A-Za-z0-9][A-Za-z0-9_.-]*)\\.yaml$")
            | .variable = "PREVIEW_ROLE_" + (.name | ascii_upcase | gsub("[.-]"; "_"))
            | select((env.VARIABLES | fromjson)[.variable])]' --args Pulumi.*.yaml)
          echo "stacks=$stacks" >> "$GITHUB_OUTPUT"

  preview:
    name: Preview ${{ matrix.stack.name }}
    needs: stacks
    if: needs.stacks.outputs.stacks != '[]'
    strategy:
      fail-fast: false
      matrix:
        stack: ${{ fromJSON(needs.stacks.outputs.stacks) }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
      id-token: write
      pull-requests: write
    env:
      STACK: ${{ matrix.stack.name }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
        with:
          role: ${{ vars[matrix.stack.variable] }}
          region: ${{ vars.AWS_REGION }}

      - name: Preview
        env:
          PULUMI_BACKEND_URL: ${{ vars.PULUMI_BACKEND_URL }}
          PULUMI_ACCESS_TOKEN: ${{ secrets.PULUMI_ACCESS_TOKEN }}
          PULUMI_CONFIG_PASSPHRASE: ${{ secrets.PULUMI_CONFIG_PASSPHRASE }}
        run: pulumi preview --stack "$STACK" --json --non-interactive > "$RUNNER_TEMP/preview.json"

      # Whatever went wrong, the comment must not go on showing an earlier commit's result.
      - name: Comment
        if: ${{ !cancelled() }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
          COMMIT: ${{ github.event.pull_request.head.sha }}
        run: |
          cd "$RUNNER_TEMP"
          keelson report preview.json > report.md || true
          if [ ! -s report.md ]; then
            echo "### Preview of \`$STACK\`: it did not start" > report.md
          fi
          cat report.md >> "$GITHUB_STEP_SUMMARY"

          export MARKER="<!-- keelson preview: $STACK -->"
          {
            echo "$MARKER"
            cat report.md
            echo
            echo "For $COMMIT. [Log]($GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID)"
          } > comment.md

          issues="repos/$GITHUB_REPOSITORY/issues"
          ours=$(gh api --paginate "$issues/$NUMBER/comments" \
            --jq '.[] | select(.user.login == "github-actions[bot]" and (.body | startswith(env.MARKER))) | .id')
          if [ -n "$ours" ]; then
            gh api --silent --method PATCH "$issues/comments/${ours%%$'\n'*}" --field body=@comment.md
          else
            gh api --silent "$issues/$NUMBER/comments" --field body=@comment.md
          fi

  # One check with a fixed name, for branch protection to require.
  previews:
    needs: [stacks, preview]
    if: always()
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - if: contains(needs.*.result, 'failure') || contains(needs.*.result, 'cancelled')
        run: exit 1
