name: Latest clients

on:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  # A job fails when a verdict differs from the published one, or a client cannot be installed. Its summary says which.
  latest:
    strategy:
      fail-fast: false
      matrix:
        clients: [cli, "framework,sdk", setting]
    runs-on: ubuntu-24.04
    timeout-minutes: 330
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: oven-sh/setup-bun@v2
        with:
          bun-version-file: package.json
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      # Real clients run in a network namespace of their own, which Ubuntu grants only to root by default.
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: bun install --frozen-lockfile --ignore-scripts
      - run: bun run matrix --latest --jobs 4 --client "$CLIENTS"
        env:
          CLIENTS: ${{ matrix.clients }}
      - if: always()
        run: cat logs/latest/changes.md >> "$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v6
        with:
          name: latest-${{ strategy.job-index }}
          path: logs/latest
