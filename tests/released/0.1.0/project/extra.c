/* Compiled into the module. */
#include "ledger.h"

int PyGILState_Check(void);

bool holds_gil(void) { return PyGILState_Check(); }
int from_source(void) { return 11; }
__attribute__((visibility("hidden"))) int from_hidden_source(void) { return 12; }
