#include "zouave/ingest/corpus_import.h"

#include <spdlog/spdlog.h>

#include <set>

#include "archive_reader.h"
#include "corpus_readers.h"
#include "wikidata.h"
#include "wikipedia.h"
#include "zouave/base/error.h"
#include "zouave/base/hash.h"
#include "zouave/base/json.h"
#include "zouave/base/line_writer.h"
#include "zouave/base/resources.h"
#include "zouave/text/words.h"

namespace zouave::ingest {
namespace {

class LabelMap {
 public:
  explicit LabelMap(const std::map<std::string, std::string>& chosen) {
    std::set<std::string> ours;
    for (const auto& row : resource_rows("corpus_labels.tsv")) {
      ours.insert(row[0]);
      for (const std::string& name : split(row[1], ' ')) labels_[name] = row[0];
    }
    for (const auto& [theirs, label] : chosen) {
      if (!ours.contains(text::to_upper(label)))
        throw Error("{} is not one of the nine labels, nor -", label);
      labels_[text::name_key(theirs)] = text::to_upper(label);
    }
  }

  [[nodiscard]] const std::string& of(const std::string& theirs) const {
    for (std::string_view name = theirs;; name = name.substr(0, name.rfind('.'))) {
      if (const auto found = labels_.find(text::name_key(name)); found != labels_.end())
        return found->second;
      if (!name.contains('.'))
        throw Error(
            "the label {0} is unknown; give --map {0}=GEOLOC or another label, or {0}=- to drop it",
            theirs);
    }
  }

 private:
  std::map<std::string, std::string> labels_;
};

std::string line_of(const Document& post) {
  nlohmann::ordered_json line{
      {"id", post.id}, {"text", text::encode(post.text)}, {"mentions", nlohmann::json::array()}};
  for (const auto& [span, label, entity] : post.annotations) {
    nlohmann::ordered_json mention{{"start", span.begin}, {"end", span.end}, {"label", label}};
    if (entity && (label == "GEOLOC" || label == "TRANSPORT" || label == "FACILITY"))
      mention["entity"] =
          entity->empty() ? nlohmann::ordered_json() : nlohmann::ordered_json(*entity);
    line["mentions"].push_back(mention);
  }
  return json_line(line);
}

void label_links(Document& paragraph, ItemStore& store) {
  for (Annotation& link : paragraph.annotations) {
    const auto item = store.find(store.id_with_title(link.entity.value_or("")));
    const auto found = item ? store.class_of(*item) : std::nullopt;
    link.label = found ? found->label : "-";
    if (item && !item->kind.empty()) link.label = "GEOLOC";
    link.entity = item ? item->id : "";
    const auto words = paragraph.text.substr(link.span.begin, link.span.size());
    // "française" leads to France, and is no mention of it.
    if (link.label != "RISKNAT" && std::ranges::none_of(words, text::is_upper)) link.label = "-";
  }
}

void read_wikipedia(const ImportOptions& options, const DocumentSink& sink) {
  if (options.wikidata_dump.empty())
    throw Error("Wikipedia's links need --wikidata-dump for their types");
  std::string settings = stamp_of(options.wikidata_dump);
  for (const auto& input : options.inputs) settings += stamp_of(input);
  ItemStore store(options.work_folder / (Hash().add(settings).hex() + ".work"), settings);
  read_wikidata_dump(options.wikidata_dump, Wanted::kArticles, store);
  // A link may lead to a redirect, which only the page behind it lists.
  const DumpReader titles{[&](simdjson::dom::element record) {
    const Article article = read_article(record, store);
    for (const std::string& title : article.titles) store.add_title(title, article.id);
  }};
  const DumpReader paragraphs{[&](simdjson::dom::element record) {
    for (Document& paragraph : read_article(record, store).paragraphs) {
      label_links(paragraph, store);
      sink.add(std::move(paragraph));
    }
  }};
  for (const auto& input : options.inputs) store.read_dump(input, titles);
  for (const auto& input : options.inputs) paragraphs.read(input);
  store.discard();
}

void read_input(CorpusFormat format, const std::filesystem::path& input, const DocumentSink& sink) {
  if (format == CorpusFormat::kBrat) {
    read_brat(input, sink);
    return;
  }
  for_each_member(input, [&](Member& member) {
    LineReader lines(std::move(member.bytes), member.name);
    if (format == CorpusFormat::kHipe) read_hipe(lines, sink);
    if (format == CorpusFormat::kConll) read_conll(lines, sink);
    if (format == CorpusFormat::kLabelStudio) read_label_studio(lines, sink);
  });
}

}  // namespace

ImportCounts import_corpus(const ImportOptions& options) {
  constexpr size_t kMaxReportedFaults = 20;
  const LabelMap labels(options.labels);
  ImportCounts counts;
  write_lines(options.output, [&](const LineSink& write) {
    const auto add = [&](Document document) {
      for (Annotation& annotation : document.annotations) {
        if (annotation.label != "-") annotation.label = labels.of(annotation.label);
      }
      std::erase_if(document.annotations, [](const Annotation& each) { return each.label == "-"; });
      flatten_annotations(document);
      for (const Document& post : cut_into_posts(document)) {
        if (post.text.empty()) continue;
        write(line_of(post));
        ++counts.posts;
        counts.mentions += post.annotations.size();
      }
    };
    const DocumentSink sink{add, [&](const std::string& where, std::string_view fault) {
                              if (++counts.faults <= kMaxReportedFaults)
                                spdlog::error("{}: {}; this text is skipped", where, fault);
                            }};
    if (options.format == CorpusFormat::kWikipedia) {
      read_wikipedia(options, sink);
    } else {
      for (const auto& input : options.inputs) read_input(options.format, input, sink);
    }
    if (counts.posts == 0) throw Error("the input holds no labelled text of that format");
  });
  return counts;
}

}  // namespace zouave::ingest
