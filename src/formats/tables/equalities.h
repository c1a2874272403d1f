// A formula that compares cells needs equal texts to stay equal, and different ones to stay
// different. A sum over "Invoice" would also count "Bill" if both became "Facture".
#pragma once

#include "formats/tables/formulas.h"
#include "formats/xml/package.h"

namespace regard {

// A cell stays as it is, with a warning, if its translation would be another's, or a text that a
// formula looks for. What people wrote is never changed.
void keep_equalities(Package& workbook, const std::vector<std::span<Cell>>& sheets,
                     Formulas formulas);

}  // namespace regard
