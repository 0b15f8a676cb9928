/* What every file of a generated module starts with. */
#ifndef FERRULE_MODULE_H
#define FERRULE_MODULE_H

#include "abi.h"

/* FERRULE_SHARED data and functions are seen by the module's other files, and by nothing else. */
#ifdef __cplusplus
#define FERRULE_EXTERN extern "C" FERRULE_HIDDEN
#define FERRULE_SHARED FERRULE_EXTERN
#else
#define FERRULE_EXTERN extern FERRULE_HIDDEN
#define FERRULE_SHARED FERRULE_HIDDEN
#endif

FERRULE_EXTERN const FerruleApi *ferrule_api;
FERRULE_EXTERN FerruleModule *ferrule_module;

/* The names are prefixed so that no library's macro or function hides them. */
#define FERRULE_VALUES \
    FerruleValue *ferrule_v __attribute__((unused)), int ferrule_count __attribute__((unused))
#define FERRULE_INVOKE(name) FERRULE_SHARED void name(FERRULE_VALUES)

#endif
