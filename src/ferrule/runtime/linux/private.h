/* For the files of this folder. */
#pragma once
#include "linux.h"

/* ---- binding.c ---- */
bool library_left_null(void *library, const char *symbol); /* whether the loader found nothing */
