// regard._core: the library's calls, with the GIL released. The package around it gives them their
// Python manners, and regard/_core.pyi has their types.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>
#include <unistd.h>

#include "regard/regard.h"
#include "views/translation_json.h"
#include "views/view.h"

namespace nb = nanobind;
using namespace nb::literals;

namespace regard {
namespace {

using Json = nlohmann::ordered_json;
using Released = nb::call_guard<nb::gil_scoped_release>;

// A message may quote a file's name, which can be any bytes.
nb::str text_of(std::string_view bytes) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "replace"));
}

nb::object to_python(const Json& value) {
  if (value.is_string()) return text_of(value.get_ref<const std::string&>());
  if (value.is_number_float()) return nb::float_(value.get<double>());
  if (value.is_number()) return nb::int_(value.get<long>());
  if (value.is_object()) {
    nb::dict fields;
    for (const auto& field : value.items()) fields[field.key().c_str()] = to_python(field.value());
    return fields;
  }
  nb::list items;
  for (const Json& item : value) items.append(to_python(item));
  return nb::tuple(items);
}

// One call's way to be stopped, and to say what it is doing.
class Call final : public Reporter {
 public:
  explicit Call(std::function<void(nb::str)> on_note) : on_note_(std::move(on_note)) {}

  void note(std::string_view line) override {
    const nb::gil_scoped_acquire gil;
    on_note_(text_of(line));
  }
  void error(std::string_view line) override { errors.push_back(line); }
  // Downloading and packing take no stop token, but report often.
  void progress(std::string_view, std::uint64_t, std::uint64_t, Unit) override {
    if (stop.stop_requested()) throw Cancelled();
  }

  std::stop_source stop;
  Json errors = Json::array();

 private:
  std::function<void(nb::str)> on_note_;
};

// A forked child has none of the model's threads, and must not wait for them to end.
class OwnedTranslator {
 public:
  explicit OwnedTranslator(Translator translator)
      : translator_(std::make_unique<Translator>(std::move(translator))) {}
  ~OwnedTranslator() {
    if (!is_in_this_process()) [[maybe_unused]]
      const Translator* left = translator_.release();
  }

  bool is_in_this_process() const { return process_ == ::getpid(); }
  const Translator& operator*() const { return *translator_; }
  const Translator* operator->() const { return translator_.get(); }

 private:
  std::unique_ptr<Translator> translator_;
  pid_t process_ = ::getpid();
};

auto released(const auto& work) {
  const nb::gil_scoped_release others_may_run;
  return work();
}

nb::object translate(const OwnedTranslator& translator, const std::vector<std::string>& texts,
                     bool align, Call& call) {
  return to_python(released([&] {
    const auto breaks = align ? std::optional(WordBreaks::punctuation) : std::nullopt;
    Json results = Json::array();
    for (const Translation& one :
         translator->translate_by_line(texts, breaks, call.stop.get_token())) {
      results.push_back(
          Json::array({one.text, rounded_confidence(one), warnings_json(one), one.alternatives,
                       align ? alignment_json(one) : Json::object()}));
    }
    return results;
  }));
}

nb::object align(const OwnedTranslator& translator, const std::string& text,
                 const std::string& target, Call& call) {
  return to_python(released([&] {
    const Translation read = translate_aligned(*translator, text, target, call.stop.get_token());
    if (read.passes.empty() && !read.warnings.empty()) throw Error(read.warnings.front().message);
    return alignment_json(read);
  }));
}

nb::tuple document(const OwnedTranslator& translator, const nb::bytes& content,
                   std::string_view format, Call& call) {
  std::string bytes(content.c_str(), content.size());
  const TranslatedDocument result = released([&] {
    return translate_document(*translator, std::move(bytes), format, call.stop.get_token());
  });
  return nb::make_tuple(nb::bytes(result.content.data(), result.content.size()),
                        to_python(warnings_json(result)));
}

nb::tuple files(const OwnedTranslator& translator, const std::vector<std::filesystem::path>& inputs,
                FileOptions options, Call& call) {
  for (const std::filesystem::path& path : inputs) options.inputs.push_back({path});
  const FileSummary summary =
      released([&] { return translate_files(*translator, options, call, call.stop.get_token()); });
  const auto [added, changed, removed, corrections, to_review] = summary.changes;
  const Json fields{{"flagged", summary.flagged},  {"added", added},
                    {"changed", changed},          {"removed", removed},
                    {"corrections", corrections},  {"to_review", to_review},
                    {"outdated", summary.outdated}};
  return nb::make_tuple(to_python(fields), to_python(call.errors));
}

// For each sentence: its two texts, its two lists of tokens, and each kind's weights, flat.
nb::list attention(const OwnedTranslator& translator, const std::string& text,
                   const std::optional<std::string>& target, Call& call) {
  const Model& model = translator->model();
  const Translation translation =
      released([&] { return translate_aligned(*translator, text, target, call.stop.get_token()); });
  if (translation.passes.empty()) throw Error(std::string(kNothingRead));
  nb::list results;
  for (const Sentence& sentence : sentences_of(model, 1, text, translation)) {
    if (call.stop.stop_requested()) throw Cancelled();
    const AttentionWeights weights = released([&] { return model.attention(*sentence.pass); });
    nb::list kinds;
    for (const AttentionKind kind : kAttentionKinds) {
      const std::size_t layers = model.shape().layers(kind), heads = model.shape().heads;
      const nb::ndarray<nb::numpy, float> view(
          const_cast<float*>(weights.all(kind).data()),
          {layers, 1, heads, sentence.queries(kind).size(), sentence.keys(kind).size()});
      kinds.append(nb::cast(view, nb::rv_policy::copy));
    }
    results.append(nb::make_tuple(sentence.source, sentence.translation, sentence.source_tokens,
                                  sentence.target_tokens, kinds));
  }
  return results;
}

void bind_errors(nb::module_& module) {
  static nb::handle error, usage_error;
  const auto define = [&](const char* name, nb::handle bases, const char* meaning) {
    const std::string full_name = std::string("regard.") + name;
    const nb::handle type =
        PyErr_NewExceptionWithDoc(full_name.c_str(), meaning, bases.ptr(), nullptr);
    module.attr(name) = type;
    return type;
  };
  error = define("Error", PyExc_Exception, "Something failed. The message says what to do.");
  usage_error = define("UsageError", nb::make_tuple(error, nb::handle(PyExc_ValueError)),
                       "The call was wrong.");
  nb::register_exception_translator([](const std::exception_ptr& thrown, void*) {
    try {
      std::rethrow_exception(thrown);
    } catch (const UsageError& fault) {
      PyErr_SetObject(usage_error.ptr(), text_of(fault.what()).ptr());
    } catch (const Error& fault) {
      PyErr_SetObject(error.ptr(), text_of(fault.what()).ptr());
    }
  });
}

void bind_options(nb::module_& module) {
  nb::enum_<Precision>(module, "Precision")
      .value("int8", Precision::int8)
      .value("fp32", Precision::fp32);
  nb::enum_<Formality>(module, "Formality")
      .value("formal", Formality::formal)
      .value("informal", Formality::informal);
  nb::class_<Options>(module, "Options")
      .def(nb::init<>())
      .def_rw("model", &Options::model)
      .def_rw("from_", &Options::from)
      .def_rw("to", &Options::to)
      .def_rw("precision", &Options::precision)
      .def_rw("beam", &Options::beam)
      .def_rw("threads", &Options::threads)
      .def_rw("raw", &Options::raw)
      .def_rw("alternatives", &Options::alternatives)
      .def_rw("glossary", &Options::glossary)
      .def_rw("adapter", &Options::adapter)
      .def_rw("formality", &Options::formality)
      .def_rw("memory", &Options::memory)
      .def_rw("prompt", &Options::prompt)
      .def_rw("draft", &Options::draft);
  nb::class_<FileOptions>(module, "FileOptions")
      .def(nb::init<>())
      .def_rw("output", &FileOptions::output)
      .def_rw("format", &FileOptions::format)
      .def_rw("encoding", &FileOptions::encoding)
      .def_rw("include", &FileOptions::include)
      .def_rw("columns", &FileOptions::columns)
      .def_rw("force", &FileOptions::force)
      .def_rw("resume", &FileOptions::resume)
      .def_rw("check", &FileOptions::check);
}

}  // namespace
}  // namespace regard

NB_MODULE(_core, module) {
  using namespace regard;
  nb::set_leak_warnings(false);  // a daemon thread may hold a translator to the end
  module.attr("version") = REGARD_VERSION;
  bind_errors(module);
  bind_options(module);
  nb::class_<Call>(module, "Call")
      .def(nb::init<std::function<void(nb::str)>>())
      .def(
          "stop", [](Call& call) { call.stop.request_stop(); }, Released());
  nb::class_<OwnedTranslator>(module, "Translator")
      .def(
          "__init__",
          [](OwnedTranslator* self, const Options& options, const OwnedTranslator* sharing,
             Call& call) {
            new (self) OwnedTranslator(sharing ? Translator((*sharing)->model(), options)
                                               : Translator(options, call));
          },
          "options"_a, "sharing"_a.none(), "call"_a, Released())
      .def("is_in_this_process", &OwnedTranslator::is_in_this_process)
      .def("model", [](const OwnedTranslator& self) { return self->model().name(); })
      .def("languages",
           [](const OwnedTranslator& self) {
             return std::pair(self->source_language(), self->target_language());
           })
      .def("translate", translate)
      .def("align", align)
      .def("document", document)
      .def("files", files)
      .def("attention", attention, "text"_a, "target"_a.none(), "call"_a)
      .def(
          "explorer",
          [](const OwnedTranslator& self, const std::string& text,
             const std::optional<std::string>& target,
             Call& call) { return explorer_page(*self, text, target, call.stop.get_token()); },
          "text"_a, "target"_a.none(), "call"_a, Released());
}
