name: Prepare
description: Installs the build tools and restores the build cache.
inputs:
  cache:
    description: The name of this job's cache.
    required: true
runs:
  using: composite
  steps:
    # It hands the toolchain that it chose to the later steps.
    - run: scripts/setup.sh
      shell: bash
    # A build serves only its own compiler, and FLINT's only its own model of CPU.
    - id: build
      run: |
        rustc=$(rustc --version | cut -d ' ' -f 2)
        cpu=$(grep -m 1 '^flags' /proc/cpuinfo | sha256sum | cut -c 1-16)
        echo "id=rustc-$rustc-$cpu" >> "$GITHUB_OUTPUT"
      shell: bash
    - uses: actions/cache@v5
      with:
        path: |
          ~/.cargo/registry
          target/release
        key: ${{ inputs.cache }}-${{ steps.build.outputs.id }}-${{ hashFiles('Cargo.lock') }}
        restore-keys: ${{ inputs.cache }}-${{ steps.build.outputs.id }}-
