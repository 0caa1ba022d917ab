# The pinned toolchain. MKL stays at 2025: FAISS needs it, and the solver would take 2026.
name: zouave
channels:
  - conda-forge
dependencies:
  - libtorch=2.10.0=cpu_mkl*
  - mkl=2025.3
  - libfaiss=1.10.0=cpu_mkl*
  - onednn=3.13.4=omp*
  - libgrpc=1.80.0
  - libprotobuf=6.33.5
  - libsentencepiece=0.2.1
  - spdlog=1.17
  - gtest=1.17
  - gmock=1.17
  - gxx_linux-64=14
  - clang-tools=22.1.0
  - clang-22=22.1.0
  - cmake
  - ninja
  - ccache
  - cli11
  - simdjson
  - nlohmann_json
  - prometheus-cpp
  - cpp-httplib
  - icu
  - libutf8proc
  - librdkafka
  - zstd
  - libarchive
  - libcurl
  - openssl
  - zlib
  - ruff
  - shellcheck
