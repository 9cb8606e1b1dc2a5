# Fails a pull request that makes a 68000 Macintosh application slower.
# Copy this to .github/workflows/, and change the four values under `env`.
name: Performance

on: pull_request

permissions:
  contents: read

env:
  # Builds the application in a checkout, with whatever compiler you have set up.
  BUILD: ./build.sh
  # What that makes. A Retro68 .code.bin.gdb beside it gives the names.
  APP: build/Game.bin
  # The work that both builds do.
  SCRIPT: tests/play.script
  # The Git repository that you install vblprof from.
  VBLPROF_GIT: ${{ vars.VBLPROF_GIT }}

jobs:
  compare:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: base

      - uses: actions/checkout@v4
        with:
          path: new

      - name: Install vblprof
        run: cargo install --locked --git "$VBLPROF_GIT" vblprof

      - name: Build both sides
        run: for side in base new; do (cd "$side" && $BUILD); done

      - name: Compare them
        run: >
          vblprof compare "base/$APP" "new/$APP" --script "new/$SCRIPT"
          --fail-over 2% -o - -o comparison.md -o comparison.html

      - name: Put the table in the job's summary
        if: ${{ !cancelled() && hashFiles('comparison.md') != '' }}
        run: cat comparison.md >> "$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: comparison
          path: comparison.html
