# Builds terrars for each platform, runs a model with it, and drafts a release for a tag such as v0.1.0.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-22.04, name: linux-x86_64 }
          - { runner: macos-14, name: macos-arm64 }
          - { runner: windows-2022, name: windows-x86_64 }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      MACOSX_DEPLOYMENT_TARGET: "11.0"
      PACKAGE: terrars-${{ matrix.name }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal
      - run: cargo +1.95 install --locked --path . --root "$PACKAGE" --no-track
      - name: Try it outside the checkout
        run: |
          terrars="$PWD/$PACKAGE/bin/terrars"
          cd "$RUNNER_TEMP"
          "$terrars" run traffic --seed 1
          "$terrars" run caribou --seed 1
          "$terrars" sweep sir --vary contact=0.3,0.6 --record peak
      - name: Pack it
        run: |
          mkdir "$PACKAGE/completions"
          for shell in bash zsh fish powershell; do
            "$PACKAGE/bin/terrars" completions "$shell" > "$PACKAGE/completions/terrars.$shell"
          done
          cp -r README.md LICENSE-* docs "$PACKAGE"
          tar -czf "$PACKAGE.tar.gz" "$PACKAGE"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: "*.tar.gz"

  draft:
    if: startsWith(github.ref, 'refs/tags/')
    needs: build
    runs-on: ubuntu-22.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: |
          sha256sum ./*.tar.gz > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes ./*.tar.gz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
