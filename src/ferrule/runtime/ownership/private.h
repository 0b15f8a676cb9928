/* What only the files of this folder share. */
#pragma once
#include "ownership.h"

enum { TRACE_DOMAIN = 0x46455252 };

/* ---- root.c ---- */
/* Gives a null pointer uninitialised room for one record. */
int root_allocate_record(Pointer *root, const FerruleLayout *layout);
void root_uncount(Pointer *root);
int root_register(Pointer *root);
void root_unregister(Pointer *root);

/* ---- release.c ---- */
void root_release_now(Pointer *root); /* whatever pins it; cannot fail */

/* ---- pins.c ---- */
int pins_carry_over(Pointer *result, Pointer *source); /* pins_take_over() within one type */
/* For a result that lies inside an argument, which `root` pins: where that ends, or UNBOUNDED. */
char *pinned_end(Pointer *root, const char *address);
/* For memory of unknown owner: what was stored in `self`'s fields, detached. */
Pin *pins_detach_unknown(const Pointer *self, const char *address);
/* The same pins, moved to `root` now that it owns that memory. */
int pins_claim(Pointer *root);

/* ---- holders.c ---- */
void root_collect(Pointer *root); /* for garbage: releases its holders, and then it */

/* ---- subclass.c ---- */
void subclass_unlink(Pointer *root);
