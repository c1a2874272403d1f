// Which cells of a table are translated.
#pragma once

#include "formats/document.h"
#include "formats/tables/formulas.h"

namespace regard {

class CellChooser {
 public:
  enum class Reader { program, person };  // a program finds its columns by their headings

  CellChooser(const ReadOptions& options, Reader reader) : options_(options), reader_(reader) {}

  // Each sheet is in the order of its rows, and has no empty cell. An Error if none has one of the
  // columns that were asked for.
  void choose(const std::vector<std::span<Cell>>& sheets, Formulas& formulas) const;

 private:
  // Returns those of the columns asked for that the sheet has.
  std::set<std::string> choose_named(std::span<Cell> sheet, std::span<const Cell> headings) const;
  void choose_prose(std::span<Cell> sheet, std::span<const Cell> headings) const;
  bool holds_words(const Cell& cell) const;

  const ReadOptions& options_;
  Reader reader_;
};

}  // namespace regard
