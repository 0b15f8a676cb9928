"""Comments become docs."""

import pytest

from parser_support import parse_text

HEADER = """\
/* Copyright (c) 2020 The Authors. All rights reserved. */
int first(void);

/**
 * Adds two numbers.
 *
 *     add(1, 2)
 */
int add(int a, int b);
int undocumented(void);

// Two lines
// of text, at 20 °C.
#define API
/* After an empty macro. */
API int exported(void);

/* -------- a section -------- */

int sectioned(void);

/** Marked, so a blank line may follow. */

int marked(void);

int below(void);
/*
   Described underneath.
*/

int after_below(void);

struct Pair {
    int left;  /* The left one. */
    int right; ///< The right one,
               ///< continued.
    // The middle, in °C.
    int middle;
    int none;
};
enum Mode {
    FAST, // Quick.
    SLOW,
    /** Never. */
    OFF
};
/* Leading. */
#define LIMIT 3
#define URL "http://x" /* Trailing. */
int twice(void);
/// On the second declaration.
int twice(void);
"""

EXPECTED = {
    "add": "Adds two numbers.\n\n    add(1, 2)",
    "exported": "After an empty macro.",
    "marked": "Marked, so a blank line may follow.",
    "below": "Described underneath.",
    "left": "The left one.",
    "right": "The right one,\ncontinued.",
    "middle": "The middle, in °C.",
    "FAST": "Quick.",
    "OFF": "Never.",
    "LIMIT": "Leading.",
    "URL": "Trailing.",
    "twice": "On the second declaration.",
}


@pytest.mark.parametrize(
    "data",
    [
        HEADER.encode(),
        HEADER.encode("latin-1"),
        HEADER.encode("utf-8-sig"),
        HEADER.replace("\n", "\r\n").encode(),
    ],
    ids=["utf-8", "latin-1", "bom", "crlf"],
)
def test_each_declaration_gets_its_own_comment(data):
    api = parse_text(data)
    members = (*api.records["struct Pair"].fields, *api.enums["enum Mode"].enumerators)
    docs = {each.name: each.doc for each in (*api.functions, *api.macros, *members) if each.doc}
    assert docs == EXPECTED
