/* Clang gets this before a library's headers, and wrappers.h ends it.
 *
 * The optimiser drops a `static` variable that one file only reads or only writes. An annotated
 * one stays in the object file, where the build looks for state that several files share. */
#define FERRULE_VISIBLE_STATICS
#pragma clang diagnostic ignored "-Wpragma-clang-attribute"
#pragma clang attribute ferrule_statics.push(__attribute__((annotate("static"))), \
                                             apply_to = variable(is_global))
