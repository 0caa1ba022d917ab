"""Record what Hugging Face's tokenizers and encoders give, for the parity tests.

Needs torch, transformers, sentencepiece and protobuf. Rewrites files in tests/fixtures.
"""

import io
from pathlib import Path
from typing import Any

import sentencepiece
import torch
import transformers
from safetensors.torch import save_file

FIXTURES = Path(__file__).resolve().parent.parent / "tests/fixtures"
SENTENCES = (FIXTURES / "sentences.txt").read_text(encoding="utf-8").splitlines()


def record(tokenizer: Any, encoder: Any, file: Path) -> None:
    tensors = {}
    for number, sentence in enumerate(SENTENCES):
        ids = tokenizer(sentence, return_tensors="pt").input_ids
        with torch.no_grad():
            tensors[f"states.{number}"] = encoder.eval()(ids).last_hidden_state[0]
        tensors[f"ids.{number}"] = ids[0]
    save_file(tensors, file)


def record_xlm_roberta() -> None:
    name = "FacebookAI/xlm-roberta-base"
    record(
        transformers.AutoTokenizer.from_pretrained(name),
        transformers.AutoModel.from_pretrained(name, num_hidden_layers=4),
        FIXTURES / "xlm-roberta-base.safetensors",
    )


def record_tiny_camembert() -> None:
    """Make a random checkpoint with CamemBERT's layout and special ids."""
    folder = FIXTURES / "tiny-camembert"
    pieces = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(line.replace("🌊", "") for line in SENTENCES),
        model_writer=pieces,
        vocab_size=200,
        hard_vocab_limit=False,
        character_coverage=1.0,
        normalization_rule_name="identity",
        minloglevel=2,
    )
    torch.manual_seed(1)
    config = transformers.CamembertConfig(
        vocab_size=205,
        hidden_size=32,
        num_hidden_layers=3,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=514,
        type_vocab_size=1,
        layer_norm_eps=1e-5,
    )
    model = transformers.CamembertForMaskedLM(config)
    with torch.no_grad():
        for parameter in model.parameters():  # Biases and norms start too regular to test.
            parameter.add_(torch.randn_like(parameter) * 0.1)
    model.save_pretrained(folder)
    (folder / "sentencepiece.bpe.model").write_bytes(pieces.getvalue())
    record(
        transformers.CamembertTokenizer.from_pretrained(folder),
        transformers.AutoModel.from_pretrained(folder, num_hidden_layers=2),
        FIXTURES / "tiny-camembert.safetensors",
    )


if __name__ == "__main__":
    record_xlm_roberta()
    record_tiny_camembert()
