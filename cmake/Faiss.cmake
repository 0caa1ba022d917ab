# conda-forge's FAISS needs an older MKL than libtorch does, and has no code for the V100 (sm_70). So
# the build compiles the parts that it uses, from Debian's copy of the release.
include(FetchContent)
FetchContent_Declare(faiss
  URL https://deb.debian.org/debian/pool/main/f/faiss/faiss_1.11.0.orig.tar.gz
  URL_HASH SHA256=c5d517da6deb6a6d74290d7145331fc7474426025e2d826fa4a6d40670f4493c
  SOURCE_SUBDIR sources-only)
FetchContent_MakeAvailable(faiss)

set(source ${faiss_SOURCE_DIR}/faiss)
set(cpu_sources Clustering Index IndexFlat IndexFlatCodes IndexIVF IndexScalarQuantizer VectorTransform
  impl/AuxIndexStructures impl/CodePacker impl/FaissException impl/IDSelector impl/ProductQuantizer
  impl/ScalarQuantizer impl/io impl/kmeans1d invlists/BlockInvertedLists invlists/DirectMap
  invlists/InvertedLists invlists/InvertedListsIOHook invlists/OnDiskInvertedLists utils/distances
  utils/distances_simd utils/extra_distances utils/partitioning utils/random utils/sorting utils/utils)
if(ZOUAVE_WITH_CUDA) # Its GPU index refers to these.
  list(APPEND cpu_sources IndexIVFFlat IndexIVFPQ IndexPQ impl/PolysemousTraining utils/Heap utils/hamming)
endif()
list(TRANSFORM cpu_sources REPLACE .+ ${source}/\\0.cpp)
add_library(faiss STATIC ${cpu_sources})
set_property(TARGET faiss PROPERTY CXX_STANDARD 17)
target_include_directories(faiss SYSTEM PUBLIC $<BUILD_INTERFACE:${faiss_SOURCE_DIR}>)
target_compile_definitions(faiss PRIVATE FINTEGER=int)
target_compile_options(faiss PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O3>)
target_link_libraries(faiss PRIVATE OpenMP::OpenMP_CXX mkl_intel_lp64 mkl_gnu_thread mkl_core)

if(ZOUAVE_WITH_CUDA)
  enable_language(CUDA)
  # Only the flat index: the others would add an hour to the build.
  file(GLOB selection_sources ${source}/gpu/utils/blockselect/*.cu)
  set(gpu_sources GpuIndex.cu GpuIndexFlat.cu GpuResources.cpp StandardGpuResources.cpp
    impl/BroadcastSum.cu impl/Distance.cu impl/FlatIndex.cu impl/IndexUtils.cu impl/L2Norm.cu
    impl/L2Select.cu impl/VectorResidual.cu utils/BlockSelectFloat.cu utils/DeviceUtils.cu
    utils/StackDeviceMemory.cpp)
  list(TRANSFORM gpu_sources PREPEND ${source}/gpu/)
  target_sources(faiss PRIVATE ${gpu_sources} ${selection_sources})
  set_target_properties(faiss PROPERTIES CUDA_STANDARD 17 CUDA_ARCHITECTURES "${ZOUAVE_CUDA_ARCHITECTURES}")
  target_compile_options(faiss PRIVATE
    $<$<COMPILE_LANGUAGE:CUDA>:--expt-extended-lambda --expt-relaxed-constexpr -Wno-deprecated-gpu-targets>)
  target_link_libraries(faiss PUBLIC CUDA::cublas CUDA::cudart)
endif()
