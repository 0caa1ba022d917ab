# A real browser for the map's test, and GDAL to open the GeoJSON.
name: zouave-browser
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.15
  - firefox
  - geckodriver
  - gtk3
  - alsa-lib
  - dbus
  - fonts-conda-forge
  - libgdal-core=3
  - pip
  - pip:
      - pytest==9.2.0
      - selenium==4.*
