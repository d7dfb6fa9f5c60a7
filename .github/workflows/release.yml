# Pushing the tag vX.Y.Z builds an archive for each platform and drafts a release with them.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          # The oldest Ubuntu on offer, so that the programs run on older C libraries too.
          - { platform: linux-amd64, runner: ubuntu-22.04 }
          - { platform: linux-arm64, runner: ubuntu-22.04-arm }
          - { platform: darwin-amd64, runner: macos-15-intel }
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: windows-amd64, runner: windows-2022 }
    runs-on: ${{ matrix.runner }}
    env:
      NAME: whelm-${{ github.ref_name }}-${{ matrix.platform }}
    steps:
      - name: Keep line endings as they are committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Build
        run: |
          rustup update stable --no-self-update
          cargo +stable install --locked --no-track --path cli --root dist/whelm
      - name: Check the version, and render a chart
        run: |
          test "$(dist/whelm/bin/whelm --version)" = "whelm ${GITHUB_REF_NAME#v}"
          grep -qx "version: ${GITHUB_REF_NAME#v}" plugin.yaml
          dist/whelm/bin/whelm template charts/webapp | grep 'kind: ConfigMap'
      - name: Pack
        run: |
          cp LICENSE README.md plugin.yaml dist/whelm
          cd dist
          whelm/bin/whelm man --output-dir whelm/share/man/man1
          mkdir whelm/share/completions
          for shell in bash zsh fish powershell; do
            whelm/bin/whelm completion "$shell" > "whelm/share/completions/whelm.$shell"
          done
          tar -czf "$NAME.tar.gz" whelm
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ env.NAME }}
          path: dist/*.tar.gz
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- *.tar.gz > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes -- *.tar.gz SHA256SUMS
