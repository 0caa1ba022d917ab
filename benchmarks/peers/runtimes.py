"""A four-layer encoder of width 768 on each runtime, set up as the runtime's manual advises."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import ctranslate2
import nncf
import numpy as np
import onnxruntime
import openvino
import torch
import transformers
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model

Batch = list[list[int]]
Encoder = Callable[[Batch], Any]
# From the number of callers and the threads that each has.
Factory = Callable[[int, int], Encoder]

VOCABULARY = 32_000


def padded(batch: Batch) -> dict[str, Any]:
    ids = np.zeros((len(batch), max(map(len, batch))), dtype=np.int64)
    mask = np.zeros_like(ids)
    for row, tokens in enumerate(batch):
        ids[row, : len(tokens)] = tokens
        mask[row, : len(tokens)] = 1
    return {"input_ids": ids, "attention_mask": mask}


def tensors(batch: Batch) -> dict[str, Any]:
    return {name: torch.from_numpy(values) for name, values in padded(batch).items()}


def new_model(attention: str) -> Any:
    torch.manual_seed(1)
    config = transformers.BertConfig(
        vocab_size=VOCABULARY, num_hidden_layers=4, attn_implementation=attention
    )
    return transformers.BertModel(config).eval()


def export_onnx(folder: Path) -> Path:
    path = folder / "model.onnx"
    names = ["input_ids", "attention_mask", "states"]
    torch.onnx.export(
        new_model("eager"),
        tuple(tensors([[1, 2, 3], [1, 2]]).values()),
        path,
        input_names=names[:2],
        output_names=names[2:],
        dynamic_axes={name: {0: "batch", 1: "length"} for name in names},
        opset_version=17,
        dynamo=False,
    )
    return path


def pytorch() -> Factory:
    model = torch.ao.quantization.quantize_dynamic(new_model("sdpa"), {torch.nn.Linear})

    def factory(_callers: int, threads: int) -> Encoder:
        def encode(batch: Batch) -> Any:
            torch.set_num_threads(threads)
            with torch.inference_mode():
                return model(**tensors(batch))[0]

        return encode

    return factory


def onnx_runtime(onnx: Path) -> Factory:
    fused = optimize_model(str(onnx), model_type="bert", num_heads=12, hidden_size=768)
    if fused.get_fused_operator_statistics()["Attention"] != 4:
        raise RuntimeError("ONNX Runtime did not fuse the attention, so it is no fair peer")
    path = onnx.with_name("fused.onnx")
    fused.save_model_to_file(str(path))
    quantize_dynamic(
        path, path, weight_type=QuantType.QInt8, extra_options={"DefaultTensorType": 1}
    )

    def factory(_callers: int, threads: int) -> Encoder:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        session = onnxruntime.InferenceSession(path, options)
        return lambda batch: session.run(["states"], padded(batch))

    return factory


def open_vino(onnx: Path, calibration: list[Batch]) -> Factory:
    model = nncf.quantize(
        openvino.convert_model(onnx),
        nncf.Dataset(calibration, padded),
        model_type=nncf.ModelType.TRANSFORMER,
        subset_size=len(calibration),
    )

    def factory(callers: int, threads: int) -> Encoder:
        settings = {"NUM_STREAMS": callers, "INFERENCE_NUM_THREADS": callers * threads}
        compiled = openvino.compile_model(model, "CPU", settings)
        idle = [compiled.create_infer_request() for _ in range(callers)]

        def encode(batch: Batch) -> Any:
            request = idle.pop()
            states = request.infer(padded(batch), share_inputs=True, share_outputs=True)
            idle.append(request)
            return states

        return encode

    return factory


def c_translate2(folder: Path) -> Factory:
    source = folder / "bert"
    new_model("eager").save_pretrained(source)
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *map(str, range(5, VOCABULARY))]
    (source / "vocab.txt").write_text("\n".join(words))
    converted = ctranslate2.converters.TransformersConverter(str(source)).convert(
        str(folder / "ct2"), quantization="int8"
    )

    def factory(callers: int, threads: int) -> Encoder:
        encoder = ctranslate2.Encoder(
            converted, compute_type="int8", inter_threads=callers, intra_threads=threads
        )
        return lambda batch: encoder.forward_batch(batch)

    return factory
