# Copy this to .github/workflows/. docs/how-to/coding-agent-in-ci.md says what it needs.
name: Fix with Surety

on:
  workflow_dispatch:
    inputs:
      request:
        description: What to fix. A test must fail because of it.
        required: true

permissions: {}

jobs:
  # The agent's code runs only here, where the token can't write.
  fix:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with:
          path: work
          persist-credentials: false
      - name: Check out the tests that the agent never sees
        uses: actions/checkout@v5
        with:
          ref: held-out
          path: held-out
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false

      - name: Install Surety and the project
        env:
          SURETY_PACKAGE: ${{ vars.SURETY_PACKAGE }}
        run: |
          # Ubuntu 24.04 forbids the user namespaces that the sandbox needs.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          npm install --global --ignore-scripts "${SURETY_PACKAGE:?}"
          (cd work && npm ci)
          cp -a work untouched
          mkdir out

      - name: Fix
        working-directory: work
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          SURETY_MODEL: ${{ vars.SURETY_MODEL }}
          SURETY_MODEL_PRICES: ${{ vars.SURETY_MODEL_PRICES }}
          # Through the environment, the request stays text and never becomes part of the script.
          REQUEST: ${{ inputs.request }}
        run: |
          surety run --check "npm test" --fails-first --held-out ../held-out \
            --timeout 10m --max-cost 2 \
            --patch ../out/fix.patch --summary ../out/proof.md --json \
            -- "$REQUEST" > ../run.json
          surety export "$(jq -r .runId ../run.json)" -o ../run.jsonl

      - name: Run the checks again on an untouched copy
        run: surety verify run.jsonl --rerun untouched

      - name: Show the proof, or why there is none
        if: ${{ !cancelled() && hashFiles('out/proof.md') != '' }}
        run: cat out/proof.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v6
        with:
          name: fix
          path: out

  propose:
    needs: fix
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v7
        with:
          name: fix
          path: ${{ runner.temp }}/fix
      - name: Open a pull request
        env:
          GH_TOKEN: ${{ github.token }}
          REQUEST: ${{ inputs.request }}
        run: |
          branch="surety/$GITHUB_RUN_ID-$GITHUB_RUN_ATTEMPT"
          git switch --create "$branch"
          git apply --index "$RUNNER_TEMP/fix/fix.patch"
          git -c user.name="github-actions[bot]" \
            -c user.email="41898282+github-actions[bot]@users.noreply.github.com" \
            commit --message="$REQUEST"
          git push origin "$branch"
          gh pr create --base "$GITHUB_REF_NAME" --head "$branch" \
            --title="${REQUEST:0:70}" --body-file "$RUNNER_TEMP/fix/proof.md"
