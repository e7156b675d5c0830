# The shader tools and the driver. ./dev installs these in .env/ with micromamba, mamba or conda.
# SPIRV-Tools is pinned because the benchmark's figures are against this version.
name: nacre
channels:
  - conda-forge
  - nodefaults
dependencies:
  - spirv-headers=1.4.350
  - spirv-tools=2026.2
  - glslang
  - mesa-lavapipe
  - libvulkan-loader
  - libvulkan-headers
  - ruff
  - mypy
