#include "zouave/train/trainer.h"

#include <ATen/ATen.h>
#include <ATen/Parallel.h>
#include <ATen/core/grad_mode.h>
#include <spdlog/spdlog.h>

#include <sstream>

#include "starting_model.h"
#include "zouave/base/error.h"
#include "zouave/base/files.h"
#include "zouave/base/hash.h"
#include "zouave/base/progress.h"
#include "zouave/link/encoders.h"
#include "zouave/nn/quantize.h"
#include "zouave/train/adamw.h"
#include "zouave/train/joint_loss.h"

namespace zouave::train {
namespace {

using link::kEmbeddingWidth;

constexpr double kDropout = 0.1;
// The tagging loss is a mean over mostly easy tokens, so it is far smaller than the other two.
constexpr double kRetrievalWeight = 0.15;
constexpr double kRerankingWeight = 0.07;

// What is new learns faster than what is pretrained.
double rate_factor(const std::string& name) {
  if (name.starts_with("words.")) return 0;
  return name.starts_with("heads.") || name.starts_with("hints.") ? 4 : 1;
}

// Everything that decides what a run learns, so that it never takes up another run's checkpoint.
at::Tensor fingerprint(const std::vector<LabelledPost>& posts, const kb::Gazetteer& gazetteer,
                       const BaseModel& start, const TrainOptions& options) {
  Hash hash;
  hash.add(std::format("{} {} {} {} {}", options.seed, options.steps, options.finishing_steps,
                       options.layers, options.learning_rate));
  hash.add(start.name).add(start.tokenizer);
  if (!options.from.empty()) hash.add(link::Bundle::load(options.from).encoder_hash);
  for (const LabelledPost& post : posts) {
    hash.add(text::encode(post.text));
    for (const auto& [span, label, entity] : post.mentions) {
      hash.add(std::format("{} {} {} {}", span.begin, span.end, link::name_of(label),
                           entity.value_or("?")));
    }
  }
  for (const auto array : gazetteer.arrays()) hash.add(array);
  return at::tensor(static_cast<int64_t>(hash.value()));
}

class Trainer {
 public:
  Trainer(const std::vector<LabelledPost>& posts, const kb::Gazetteer& gazetteer,
          const TrainOptions& options)
      : options_(options),
        gazetteer_(gazetteer),
        names_(gazetteer),
        model_(starting_model(posts, gazetteer, options)),
        tokenizer_(model_.tokenizer, model_.vocabulary),
        inputs_(tokenizer_, gazetteer),
        curriculum_(posts, gazetteer, names_, tokenizer_, plan_, options.seed),
        optimizer_(
            model_.weights,
            [&](const std::string& name) { return options.learning_rate * rate_factor(name); }),
        settings_(fingerprint(posts, gazetteer, model_, options)) {}

  void run() {
    if (options_.precision == nn::Precision::kFloat16) optimizer_.scale_losses();
    const size_t first_step = resume();
    Progress progress("Training", plan_.total_steps(), first_step);
    at::Tensor recent = at::zeros({3});
    for (size_t step = first_step; step < plan_.total_steps(); ++step) {
      // The retriever's mistakes teach something only once it has learned a little.
      const size_t main = plan_.main_steps;
      if (step == main * 3 / 10 || step == main * 13 / 20 || step == main) embed_places();
      recent = at::lerp(recent, learn(step),
                        std::max(0.03, 1.0 / static_cast<double>(step - first_step + 1)));
      progress.advance(1, std::format("(losses: tags {:.3f}, retrieval {:.3f}, pairs {:.3f})",
                                      recent[0].item<float>(), recent[1].item<float>(),
                                      recent[2].item<float>()));
      if ((step + 1) % options_.steps_per_checkpoint == 0 || step + 1 == plan_.total_steps())
        save_checkpoint(step + 1);
    }
    save_bundle(model_.weights, unrounded_folder(options_));
    save_bundle(rounded_weights(), options_.output);
  }

 private:
  [[nodiscard]] Losses losses_at(size_t step, const nn::Runtime& runtime) const {
    Random random(options_.seed, step);
    at::manual_seed(random.below(UINT32_MAX));
    const nn::Network network(model_.weights, model_.config, runtime);
    return JointLoss{network, inputs_, names_, place_vectors_}(curriculum_.lesson(step, random),
                                                               random);
  }

  at::Tensor learn(size_t step) {
    const Losses losses = losses_at(step, {options_.precision, options_.device, kDropout});
    const bool is_finishing = step >= plan_.main_steps;
    (losses.tagging + kRetrievalWeight * losses.retrieval +
     kRerankingWeight * (is_finishing ? 2 : 1) * losses.reranking)
        .mul(optimizer_.loss_scale())
        .backward();
    optimizer_.update(is_finishing ? rate_share(step - plan_.main_steps, plan_.finishing_steps) / 2
                                   : rate_share(step, plan_.main_steps));
    return at::stack({losses.tagging, losses.retrieval, losses.reranking}).detach().cpu();
  }

  void embed_places() {
    const at::NoGradGuard no_gradients;
    const bool on_cpu = options_.device == nn::Device::kCpu;
    const nn::Network network(
        model_.weights, model_.config,
        {on_cpu ? nn::Precision::kInt8 : nn::Precision::kFloat16, options_.device});
    std::vector<kb::PlaceIndex> places(gazetteer_.size());
    std::ranges::iota(places, 0);
    std::vector<float> vectors(places.size() * kEmbeddingWidth);
    link::embed_places(network, inputs_, places, options_.threads, vectors);
    place_vectors_ = at::tensor(vectors).view({-1, kEmbeddingWidth});
  }

  [[nodiscard]] nn::Weights rounded_weights() const {
    constexpr size_t kCalibrationSteps = 8;
    const at::NoGradGuard no_gradients;
    nn::Weights peaks;
    const auto observe = [&](const std::string& name, const at::Tensor& rows) {
      const at::Tensor peak = rows.abs().amax(0).to(at::kFloat);
      peaks[name] = peaks.contains(name) ? at::maximum(peaks[name], peak) : peak;
    };
    for (size_t step = 0; step < std::min(kCalibrationSteps, plan_.total_steps()); ++step) {
      std::ignore = losses_at(
          step, {.precision = options_.precision, .device = options_.device, .observer = observe});
    }
    nn::Weights weights = model_.weights;
    for (const auto& [name, peak] : peaks)
      nn::QuantizedMatrix::from(weights[name + ".weight"], peak).write(weights, name);
    return weights;
  }

  void save_bundle(const nn::Weights& weights, const std::filesystem::path& folder) const {
    std::ostringstream encoder;
    nn::write_safetensors(weights, encoder);
    link::Bundle{.base_model = model_.name,
                 .config = model_.config,
                 .vocabulary = model_.vocabulary,
                 .files = {{link::Bundle::kTokenizerFile, model_.tokenizer},
                           {link::Bundle::kEncoderFile, std::move(encoder).str()}}}
        .save(folder);
  }

  [[nodiscard]] std::filesystem::path checkpoint_path() const {
    return options_.work_folder / "checkpoint.safetensors";
  }

  [[nodiscard]] nn::Weights learned_state() const {
    nn::Weights state = model_.weights;
    state.insert(optimizer_.state().begin(), optimizer_.state().end());
    return state;
  }

  void save_checkpoint(size_t steps_done) const {
    nn::Weights state = learned_state();
    state["settings"] = settings_;
    state["steps_done"] = at::tensor(static_cast<int64_t>(steps_done));
    if (place_vectors_.defined()) state["place_vectors"] = place_vectors_;
    replace_file(checkpoint_path(), [&](std::ostream& out) { nn::write_safetensors(state, out); });
    spdlog::info("Checkpoint after step {}", steps_done);
  }

  size_t resume() {
    if (!std::filesystem::exists(checkpoint_path())) return 0;
    const nn::Weights saved = nn::read_safetensors(MappedFile(checkpoint_path()).bytes());
    if (!nn::tensor_named(saved, "settings").equal(settings_)) {
      throw Error(
          "{} comes from a run with other data or settings; delete it or choose another --work",
          checkpoint_path().string());
    }
    const at::NoGradGuard no_gradients;
    for (const auto& [name, tensor] : learned_state()) tensor.copy_(nn::tensor_named(saved, name));
    if (saved.contains("place_vectors")) place_vectors_ = saved.at("place_vectors");
    const auto steps_done = nn::tensor_named(saved, "steps_done").item<int64_t>();
    spdlog::info("Resuming after step {}", steps_done);
    return static_cast<size_t>(steps_done);
  }

  const TrainOptions& options_;
  // A trained model has had its tour of the gazetteer.
  Plan plan_ = options_.from.empty() ? Plan{options_.steps, options_.finishing_steps}
                                     : Plan{0, options_.steps};
  const kb::Gazetteer& gazetteer_;
  kb::NameIndex names_;
  BaseModel model_;
  text::Tokenizer tokenizer_;
  link::Inputs inputs_;
  Curriculum curriculum_;
  AdamW optimizer_;
  at::Tensor settings_;
  at::Tensor place_vectors_;
};

}  // namespace

void train_encoders(const std::vector<LabelledPost>& posts, const kb::Gazetteer& gazetteer,
                    const TrainOptions& options) {
  std::vector<LabelledPost> taught = posts;
  std::erase_if(taught, is_held_out);
  if (taught.empty()) throw Error("there is no post to train on");
  at::set_num_threads(static_cast<int>(options.threads));
  Trainer(taught, gazetteer, options).run();
}

}  // namespace zouave::train
