name: Prepare
description: Python, and OpenGL 3.3 on a runner that has no graphics card

runs:
  using: composite
  steps:
    - uses: actions/setup-python@v6
      with:
        python-version: "3.11"
        cache: pip
    - if: runner.os == 'Linux'
      shell: bash
      run: |
        sudo apt-get update -qq
        sudo apt-get install -y -qq --no-install-recommends \
          xvfb xauth xkb-data ffmpeg fonts-dejavu-core libfontconfig1 libdbus-1-3 \
          libgl1 libegl1 libopengl0 libglx-mesa0 libegl-mesa0 libgl1-mesa-dri \
          libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0 \
          libxcb-render-util0 libxcb-shape0 libxcb-xkb1 libxkbcommon-x11-0
    - if: runner.os == 'Windows'
      uses: ssciwr/setup-mesa-dist-win@v3
    - if: runner.os == 'Windows'
      shell: bash
      run: echo GALLIUM_DRIVER=llvmpipe >> "$GITHUB_ENV"
