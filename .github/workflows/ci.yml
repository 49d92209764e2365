name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  CARGO_INCREMENTAL: "0"
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  test-and-package:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: Linux, runner: ubuntu-24.04, package: deb/*.deb }
          - { name: macOS, runner: macos-15, package: dmg/*.dmg }
          - { name: Windows, runner: windows-2025, package: nsis/*-setup.exe }
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - name: Allow the namespaces that isolate the agent CLIs
        if: runner.os == 'Linux'
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: cargo fetch --locked
      - run: cargo xtask lint
      - run: cargo xtask test
      - run: cargo xtask package
      - uses: actions/upload-artifact@v4
        with:
          name: Tercet for ${{ matrix.name }}
          path: target/release/bundle/${{ matrix.package }}
          if-no-files-found: error
      - name: Keep the screenshots of a failed test
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: Screenshots on ${{ matrix.name }}
          path: target/screenshots
          if-no-files-found: ignore
