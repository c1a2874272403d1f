// Reads lines from a person, with editing and a history that is never written to disk.
#pragma once

#include <memory>
#include <optional>
#include <string>

struct editline;
struct history;

namespace regard {

class Prompt {
 public:
  explicit Prompt(std::string label);

  // With its line feed. None after Ctrl-D.
  std::optional<std::string> read();

 private:
  std::string label_;
  std::unique_ptr<struct history, void (*)(struct history*)> history_;
  std::unique_ptr<editline, void (*)(editline*)> editor_;
};

}  // namespace regard
