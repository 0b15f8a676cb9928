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
/* Calls `visit` on the link to each pin whose key is in a range. It says whether it unlinked it. */
void pins_each(Root *details, const char *start, Py_ssize_t size, bool in_field,
               bool (*visit)(Pin **link, void *context), void *context);
int pin_copy(Pointer *holder, const void *key, PyObject *target, const Pin *like, Py_ssize_t span);
/* For a result that lies inside an argument, which `root` pins: where that ends, or UNBOUNDED. */
char *pinned_end(Pointer *root, const char *address);
/* For memory of unknown owner: what was stored in `self`'s fields, detached. */
Pin *pins_detach_unknown(const Pointer *self, const char *address);
/* The same pins, moved to `root` now that it owns that memory. */
int pins_claim(Pointer *root);

/* ---- copies.c ---- */
int pins_carry_over(Pointer *result, Pointer *source); /* pins_take_over() within one type */
/* pins_share() for a call's result, which needs only what its own value can point at. */
int pins_share_with_output(Pointer *output, const Held *argument, bool by_value);

/* ---- transfer.c ---- */
bool frees_its_parts(const Pointer *root);

/* ---- in_out.c ---- */
/* For an array of pointers that the callee may free: refuses any that Python owns. */
int in_out_require_unowned(Call *call, Pointer *array);
int in_out_update(Call *call, int index, Pointer *self, char *address); /* after the call */

/* ---- replacing.c ---- */
Pointer *retired_by(Pointer *root); /* the holder of what it keeps while it is busy, or NULL */
void root_drop_retired(Pointer *root);

/* ---- parts.c ---- */
int parts_close(Pointer *root, bool all); /* the views that parts_replaced() describes */
bool part_is_gone(const Pointer *root, const char *address, uint32_t since); /* after that */

/* ---- holders.c ---- */
typedef struct Holders {
    Pointer **roots; /* strong references; each comes before what it pins, and the start is last */
    size_t count;
} Holders;

int holders_find(Pointer *root, Holders *found); /* fails without raising */
void holders_free(Holders *holders);
void root_collect(Pointer *root); /* for garbage: releases its holders, and then it */

/* ---- subclass.c ---- */
void subclass_unlink(Pointer *root);

/* ---- exports.c ---- */
/* Whether an array that a call gave has memory of its own, and none of this other array's. */
bool array_stands_apart(Pointer *output, const Held *argument);
