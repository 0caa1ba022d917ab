#pragma once

#include "zouave/nn/config.h"
#include "zouave/nn/weights.h"

namespace zouave::nn {

/// Copies the embeddings and the first `layers` layers of a Hugging Face RoBERTa checkpoint
/// (CamemBERT, XLM-R) under the Encoder's names, with a hint table of `hint_count` zero rows.
Weights import_roberta(const Weights& checkpoint, int64_t layers, int64_t hint_count);

}  // namespace zouave::nn
