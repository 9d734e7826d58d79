# Copy to .github/actions/metafuzz/action.yml. Both workflows install through it, so it is the place
# to add PyTorch, your own ops, and an earlier build to compare with.
name: Install metafuzz
description: Builds metafuzz and puts it on the path
inputs:
  source:
    description: What pip installs metafuzz from, such as git+https://HOST/metafuzz@COMMIT
    # Set it here. A repository variable would be empty in a pull request from a fork.
    default: .
runs:
  using: composite
  steps:
    - uses: actions/setup-python@v6
      with:
        python-version: "3.12"
    - shell: bash
      env:
        SOURCE: ${{ inputs.source }}
      run: |
        sudo apt-get update
        sudo apt-get install -y pkg-config libopenblas-dev liblapacke-dev libjansson-dev
        pip install "$SOURCE"
