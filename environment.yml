# The pinned toolchain. scripts/lib/toolchain.sh says what the CUDA build changes in it.
name: zouave
channels:
  - conda-forge
  - nodefaults
dependencies:
  - libtorch=2.14.1=cpu_mkl*
  - mkl=2026.1
  - onednn=3.13.4=omp*
  - libgrpc=1.83.1
  - libprotobuf=7.35.1
  - libsentencepiece=0.2.1
  - spdlog=1.17
  - cli11=2.7
  - simdjson=4.6
  - nlohmann_json=3.12
  - icu=78
  - libutf8proc=2.11
  - libarchive=3.8
  - libcurl=8
  - curl
  - openssl=3
  - zlib=1.3
  - bzip2
  - xxhash=0.8
  - libsqlite=3
  - re2
  - libxml2-devel=2.15
  - cpp-httplib=0.43
  - librdkafka=2.14
  - prometheus-cpp=1.3
  # Build
  - gxx_linux-64=16
  - cmake=4.4
  - ninja=1.13
  - ccache=4
  - patchelf
  # The clients that fetch the offline gazetteer's packages
  - nodejs=26
  - python=3.15
  - pip
  # Tests and linters
  - gtest=1.18
  - grpcurl=1.9
  - biome=2.4
  - clang-tools=22.1.0
  - clang-22=22.1.0
  - compiler-rt22=22.1.0
  - shellcheck=0.11
  - pip:
      - mypy==2.5.0
      - ruff==0.17.8
