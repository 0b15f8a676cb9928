/* `ferrule check`: watches what native code does with memory, and logs what is wrong. */
#pragma once
#include "call/call.h"

/* ---- start.c ---- */
int check_ready(void); /* sets `watcher`, if this process runs under the command */
