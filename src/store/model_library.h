// The models on this machine: what `regard models` lists, exports and removes.
// To pull one, call find_model.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/files.h"
#include "regard/reporter.h"

namespace regard {

struct ListedModel {
  std::string name;
  std::string description;  // empty outside the catalogue
  std::string state = "not downloaded";
  std::uint64_t size = 0;         // of the model's own files; 0 when unknown until downloaded
  std::uint64_t cached_size = 0;  // in regard's cache, packed weights included: what remove frees
};

// The catalogue in its order, then whatever else regard has downloaded or packed. No network.
std::vector<ListedModel> list_models();

// Writes any model as JSON weights, atomically. Downloads what is missing.
void export_model(const std::string& name, const fs::path& adapter, const fs::path& file,
                  Reporter& reporter);

struct Removal {
  std::uint64_t freed = 0;  // 0 when regard's cache held nothing of it
  fs::path kept;            // a copy that is not regard's to delete, if there is one
  std::string base{};       // the model whose download stays, if this one only adapts it
};

// Deletes the download and the packed weights; never the user's files or the Hugging Face cache.
// Of an adapted model, it deletes only the packed weights.
Removal remove_model(const std::string& name, const fs::path& adapter);

// "242 MB", in powers of 1000 as the hub counts.
std::string describe_size(std::uint64_t bytes);

}  // namespace regard
