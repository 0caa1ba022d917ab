# The runtimes that scripts/benchmark peers compares with. Each comes as its makers' own wheel,
# but for PyTorch, whose wheel would bring 3 GB of CUDA.
# Python stays older: ONNX Runtime has no build for 3.15, nor conda-forge's spaCy for 3.14.
name: zouave-peers
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pytorch=2.10.0=cpu_mkl*
  - spacy=3.8
  - spacy-model-fr_core_news_md=3.8
  - pip
  - pip:
      - ctranslate2==4.*
      - faiss-cpu==1.*
      - nncf
      - onnx
      - onnxruntime==1.*
      - openvino==2026.*
      - sentencepiece
      - transformers==4.*
