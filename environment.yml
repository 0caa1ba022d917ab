# The pinned toolchain. MKL stays at 2025: FAISS needs it, and the solver would take 2026.
# ZOUAVE_TOOLCHAIN=cuda takes libtorch's CUDA build, and leaves FAISS to cmake/FaissCuda.cmake.
name: zouave
channels:
  - conda-forge
  - nodefaults
dependencies:
  - libtorch=2.10.0=cpu_mkl*
  - libfaiss=1.10.0=cpu_mkl*
  - mkl=2025.3
  - onednn=3.13.4=omp*
  - libgrpc=1.80.0
  - libprotobuf=6.33.5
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
  - gxx_linux-64=14
  - cmake=4
  - ninja=1.13
  - ccache=4
  - patchelf
  # The clients that fetch the offline gazetteer's packages
  - nodejs=24
  - python=3.13
  - pip
  # Tests and linters
  - gtest=1.17
  - gmock=1.17
  - grpcurl=1.9
  - biome=2.4
  - clang-tools=22.1.0
  - clang-22=22.1.0
  - compiler-rt22=22.1.0
  - ruff=0.16
  - mypy=1
  - shellcheck=0.11
