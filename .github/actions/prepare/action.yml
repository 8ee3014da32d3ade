name: Prepare
description: Installs the build tools and restores the build cache.
inputs:
  cache:
    description: The name of this job's cache.
    required: true
runs:
  using: composite
  steps:
    - run: scripts/setup.sh
      shell: bash
    # FLINT and GMP are tuned to the CPU that builds them, so a build serves only its own model.
    - id: cpu
      run: echo "id=$(grep -m 1 '^flags' /proc/cpuinfo | sha256sum | cut -c 1-16)" >> "$GITHUB_OUTPUT"
      shell: bash
    - uses: actions/cache@v4
      with:
        path: |
          ~/.cargo/registry
          target/release
        key: ${{ inputs.cache }}-${{ steps.cpu.outputs.id }}-${{ hashFiles('Cargo.lock') }}
        restore-keys: ${{ inputs.cache }}-${{ steps.cpu.outputs.id }}-
