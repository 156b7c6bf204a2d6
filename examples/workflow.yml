# Copy this to .github/workflows/obligations.yml.
name: Obligations

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  obligations:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - name: Install Z3
        run: sudo apt-get update && sudo apt-get install --yes libz3-dev

      # The command must match the library, so it is built from the same checkout.
      - name: Find orhalt
        id: orhalt
        shell: bash
        run: |
          cargo metadata --locked --format-version 1 |
            jq --exit-status --raw-output '.packages[] | select(.links == "orhalt") |
              "command=\(.manifest_path | rtrimstr("runtime/Cargo.toml"))analyzer"' \
            >> "$GITHUB_OUTPUT"

      # The path of a git dependency has its commit. That of a path dependency is no key.
      - name: Restore the command
        id: command
        if: contains(steps.orhalt.outputs.command, '/git/checkouts/')
        uses: actions/cache@v4
        with:
          path: ~/.cargo/bin/cargo-obligations
          key: cargo-obligations-${{ steps.orhalt.outputs.command }}

      - name: Build the command
        if: steps.command.outputs.cache-hit != 'true'
        env:
          COMMAND: ${{ steps.orhalt.outputs.command }}
        run: cargo install --locked --path "$COMMAND" --target-dir "$RUNNER_TEMP/build"

      # GitHub never gives a pull request's cache to the main branch.
      - name: Restore earlier proofs
        uses: actions/cache@v4
        with:
          path: target/obligations/cache
          key: obligations-${{ github.sha }}
          restore-keys: obligations-

      - name: Check the obligations
        shell: bash
        run: |
          flags=(--workspace --locked) # add, for example, --deny halts
          if [ -f obligations-baseline.json ]; then
            flags+=(--baseline obligations-baseline.json)
          fi
          cargo obligations "${flags[@]}" --format github \
            --output markdown="$GITHUB_STEP_SUMMARY" \
            --output html=obligations-report.html \
            --output json=obligations-report.json

      - name: Keep the reports
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: obligations
          path: obligations-report.*
          if-no-files-found: ignore
