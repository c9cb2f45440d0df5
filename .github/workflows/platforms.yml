name: Platforms

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test-and-bundle:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: windows-latest, folder: glassbox, program: glassbox.exe }
          - { os: macos-latest, folder: Glassbox.app, program: Contents/MacOS/glassbox }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      FOLDER: ${{ matrix.folder }}
      PROGRAM: ${{ matrix.program }}
      PYTHONUTF8: "1"
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: python -m pip install uv

      - name: Build the bundle
        run: uv run --frozen --no-dev --group bundle pyinstaller packaging/bundle/glassbox.spec
      - name: Try the bundle
        run: python packaging/check_install.py "dist/$FOLDER/$PROGRAM"
      # An artifact by itself would lose the links and the permission to execute.
      - name: Pack the bundle
        run: tar -czf "glassbox-$RUNNER_OS.tar.gz" -C dist "$FOLDER"
      - uses: actions/upload-artifact@v4
        with:
          name: glassbox-${{ runner.os }}
          path: glassbox-*.tar.gz

      - name: Run the tests
        if: ${{ !cancelled() }}
        run: uv run --frozen pytest
