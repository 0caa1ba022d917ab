# conda-forge's FAISS has no code for the V100 (sm_70), so the CUDA build compiles its own, from
# Debian's copy of the release. Of the GPU indexes it takes only the flat one: the others would add
# an hour.
include(FetchContent)
FetchContent_Declare(faiss
  URL https://deb.debian.org/debian/pool/main/f/faiss/faiss_1.11.0.orig.tar.gz
  URL_HASH SHA256=c5d517da6deb6a6d74290d7145331fc7474426025e2d826fa4a6d40670f4493c
  SOURCE_SUBDIR sources-only)
FetchContent_MakeAvailable(faiss)
enable_language(CUDA)


set(source ${faiss_SOURCE_DIR}/faiss)
file(GLOB cpu_sources ${source}/*.cpp ${source}/impl/*.cpp ${source}/invlists/*.cpp
  ${source}/utils/*.cpp ${source}/utils/distances_fused/*.cpp)
file(GLOB selection_sources ${source}/gpu/utils/blockselect/*.cu)
set(gpu_sources GpuIndex.cu GpuIndexFlat.cu GpuResources.cpp StandardGpuResources.cpp
  impl/BroadcastSum.cu impl/Distance.cu impl/FlatIndex.cu impl/IndexUtils.cu impl/L2Norm.cu
  impl/L2Select.cu impl/VectorResidual.cu utils/BlockSelectFloat.cu utils/DeviceUtils.cu
  utils/StackDeviceMemory.cpp)
list(TRANSFORM gpu_sources PREPEND ${source}/gpu/)

add_library(faiss STATIC ${cpu_sources} ${gpu_sources} ${selection_sources})
set_target_properties(faiss PROPERTIES
  CXX_STANDARD 17 CUDA_STANDARD 17 CUDA_ARCHITECTURES "${ZOUAVE_CUDA_ARCHITECTURES}")
target_include_directories(faiss SYSTEM PUBLIC $<BUILD_INTERFACE:${faiss_SOURCE_DIR}>)
target_compile_definitions(faiss PRIVATE FINTEGER=int)
target_compile_options(faiss PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O3>
  $<$<COMPILE_LANGUAGE:CUDA>:--expt-extended-lambda --expt-relaxed-constexpr -Wno-deprecated-gpu-targets>)
target_link_libraries(faiss PUBLIC CUDA::cublas CUDA::cudart PRIVATE OpenMP::OpenMP_CXX)
