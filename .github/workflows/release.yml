name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  version:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - name: Compare the tag with Cargo.toml
        run: grep --line-regexp --fixed-strings "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml

  build:
    needs: version
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
          - { runner: windows-11-arm, target: aarch64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - name: Install a C compiler for musl
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes musl-tools
          echo "CC_${TARGET//-/_}=musl-gcc" >>"$GITHUB_ENV"
      - name: Link the C runtime statically, so that users need no redistributable
        if: runner.os == 'Windows'
        run: echo "RUSTFLAGS=-C target-feature=+crt-static" >>"$GITHUB_ENV"
      - run: rustup target add "$TARGET"
      - run: cargo test --locked --target "$TARGET"
      - run: cargo build --release --locked --target "$TARGET"
      - name: Pack
        run: |
          for kind in asset npm wheel vsix; do
            python packaging/pack "$kind" dist --target "$TARGET"
          done
      - name: Install the packages, and use them
        run: |
          npm ci --prefix packaging
          python -m pip install --requirement packaging/requirements.txt
          PACKAGES=dist python -m pytest packaging/tests/test_npm.py packaging/tests/test_wheel.py
      - name: Keep one copy of the npm package that all platforms share
        if: matrix.target != 'x86_64-unknown-linux-musl'
        run: rm "dist/citecheck-${GITHUB_REF_NAME#v}.tgz"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist
          if-no-files-found: error

  github:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum -- *citecheck* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes ./*
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}

  npm:
    needs: github
    runs-on: ubuntu-24.04
    environment: npm
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      # Node 24 comes with an npm that knows trusted publishing.
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      # The binaries go first, so that nobody can install the command without one. A package that
      # is there already is skipped, so that this job can run again.
      - name: Publish
        run: |
          version=${GITHUB_REF_NAME#v}
          for package in ./citecheck-*-*-*.tgz "./citecheck-$version.tgz"; do
            name=$(tar --extract --to-stdout --file "$package" package/package.json | jq --raw-output .name)
            if [ "$(npm view "$name@$version" version 2>/dev/null)" != "$version" ]; then
              npm publish --access public "$package"
            fi
          done

  pypi:
    needs: github
    runs-on: ubuntu-24.04
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: mkdir dist && mv ./*.whl dist
      - uses: pypa/gh-action-pypi-publish@release/v1
