// Looks into a DWARF expression without evaluating it.
#pragma once

#include "worker/object/dwarf/form.h"

// Whether DW_OP_entry_value is among the operators. The search ends at an unknown operator; with
// `llvm_compatible`, also at one that LLVM does not know.
bool expression_uses_entry_value(struct bytes expression, struct dwarf_format format,
                                 bool llvm_compatible);
