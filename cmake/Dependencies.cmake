find_package(Protobuf CONFIG REQUIRED) # Before Torch, which would bring its own.
find_package(gRPC CONFIG REQUIRED)
find_package(Torch REQUIRED)
find_package(OpenMP REQUIRED)
find_package(faiss REQUIRED)
find_package(dnnl REQUIRED)
find_package(sentencepiece REQUIRED)
find_package(spdlog REQUIRED)
find_package(simdjson REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(utf8proc REQUIRED)
find_package(CLI11 REQUIRED)
find_package(CURL REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(LibArchive REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(ZLIB REQUIRED)

# FAISS loads MKL's sequential layer, which would make libtorch's products single-threaded too,
# unless the threaded layer is loaded first.
add_link_options("LINKER:--push-state,--no-as-needed,-lmkl_intel_lp64,-lmkl_gnu_thread,-lmkl_core,-lomp,--pop-state")
