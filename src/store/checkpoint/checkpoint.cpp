#include "store/checkpoint/checkpoint.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "model/families/family.h"
#include "store/checkpoint/tensor_files.h"
#include "store/untrusted.h"

namespace regard {

std::string read_within(const fs::path& path, std::size_t limit) {
  const MappedFile file(path);
  limits::check_size(path.string(), file.bytes().size(), limit);
  return std::string(file.bytes());
}

void read_weights_into(Tensors& all, const fs::path& path, std::string_view advice) {
  const auto file = std::make_shared<const MappedFile>(path);
  if (file->bytes().starts_with("version https://git-lfs")) {
    fail("{} is only a Git LFS pointer; run `git lfs pull` in its folder", path.string());
  }
  try {
    const auto read = path.extension() == ".safetensors" ? read_safetensors : read_torch_file;
    Tensors tensors = read(file->bytes(), file);
    for (auto& [name, tensor] : tensors) add_tensor(all, name, std::move(tensor));
  } catch (const Error& error) {
    fail("cannot load {}: {}; {}", path.string(), error.what(), advice);
  }
}

namespace {

Json read_json_from(const FileSource& source, const std::string& name) {
  return parse_json_object(source.read_description(name), source.label + "/" + name);
}

const Family& family_of(const FileSource& source) {
  const Json type = read_json_from(source, kConfigFile)["model_type"];
  std::vector<std::string> known;
  for (const Family& family : families()) {
    if (type == family.model_type) return family;
    known.push_back(family.model_type);
  }
  fail("{} has an unknown architecture (model_type {}); choose a {} model", source.label,
       excerpt(type.dump()), fmt::join(known, " or "));
}

std::vector<std::string> shards_in(const FileSource& source, const std::string& index) {
  const Json shard_of_tensor = read_json_from(source, index)["weight_map"];
  std::set<std::string> shards;
  for (const Json& shard : shard_of_tensor) {
    if (!shard.is_string() || !is_plain_name(shard.get<std::string>())) {
      fail("{}/{} names {}, which is not a file beside it", source.label, index,
           excerpt(shard.dump()));
    }
    shards.insert(shard.get<std::string>());
  }
  if (shards.empty()) fail("{}/{} lists no files of weights", source.label, index);
  return {shards.begin(), shards.end()};
}

void find_weights(const FileSource& source, CheckpointFiles& files) {
  for (const std::string name : {"model.safetensors", "pytorch_model.bin"}) {
    if (source.has(name)) {
      files.weights = {name};
      return;
    }
    if (const std::string index = name + ".index.json"; source.has(index)) {
      files.index = index;
      files.weights = shards_in(source, index);
      return;
    }
  }
  files.missing = "model.safetensors or pytorch_model.bin";
}

}  // namespace

std::vector<std::string> CheckpointFiles::all() const {
  std::vector<std::string> names{kConfigFile};
  names.insert(names.end(), tokenizer.begin(), tokenizer.end());
  if (!index.empty()) names.push_back(index);
  names.insert(names.end(), weights.begin(), weights.end());
  return names;
}

CheckpointFiles find_checkpoint_files(const FileSource& source) {
  CheckpointFiles files;
  if (!source.has(kConfigFile)) {
    files.missing = kConfigFile;
    return files;
  }
  const Family& family = family_of(source);
  for (const std::vector<std::string>& choices : family.tokenizer_files) {
    const auto found = std::ranges::find_if(choices, source.has);
    if (found != choices.end()) files.tokenizer.push_back(*found);
    if (found == choices.end()) files.missing = fmt::to_string(fmt::join(choices, " or "));
  }
  for (const std::string& name : family.optional_tokenizer_files) {
    if (source.has(name)) files.tokenizer.push_back(name);
  }
  if (source.has(kSettingsFile)) files.tokenizer.emplace_back(kSettingsFile);
  find_weights(source, files);
  for (const std::string& name : files.all()) {
    if (files.missing.empty() && !source.has(name)) files.missing = name;
  }
  return files;
}

CheckpointFiles checkpoint_files_in(const fs::path& folder) {
  std::error_code absent;
  return find_checkpoint_files(
      {folder.string(),
       [&](const std::string& name) { return fs::is_regular_file(folder / name, absent); },
       [&](const std::string& name) {
         return read_within(folder / name, limits::kDescriptionBytes);
       }});
}

Checkpoint read_checkpoint_folder(const fs::path& folder, const CheckpointFiles& files,
                                  std::string_view advice) {
  Checkpoint checkpoint;
  checkpoint.config = read_within(folder / kConfigFile, limits::kDescriptionBytes);
  for (const std::string& name : files.tokenizer) {
    checkpoint.tokenizer[name] = read_within(folder / name, limits::kTokenizerBytes);
  }
  for (const std::string& name : files.weights) {
    read_weights_into(checkpoint.tensors, folder / name, advice);
  }
  return checkpoint;
}

}  // namespace regard
