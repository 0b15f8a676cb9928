"""Doxygen's markup becomes plain text."""

import pytest

from ferrule.emit.python.doxygen import plain_text

MARKED = r"""@brief Blurs \p image, as <b>fast</b> as it can.
@ingroup filters

The kernel is \f$ n \times n \f$; see \ref kernels "the list" and @ref Border.
@code{.cpp}
  blur(image, 3);  // @param stays
    std::puts("\a \c x");
@endcode
@param[in,out] image What to blur,
               in place.
\param n - Its width, or \c 0.
@throws std::range_error if it is even.
@return @c true when
  done.
@note
Slow.

\li one"""

PLAIN = r"""Blurs image, as fast as it can.

The kernel is n \times n; see the list and Border.

    blur(image, 3);  // @param stays
      std::puts("\a \c x");

Parameters:
    image (in,out): What to blur,
        in place.
    n: Its width, or 0.

Throws:
    std::range_error: if it is even.

Returns: true when
    done.

Note:
    Slow.

- one"""


def test_markup_becomes_plain_text():
    assert plain_text(MARKED) == PLAIN


@pytest.mark.parametrize(
    "text",
    [
        r"Write to me@param.org, about C:\code\brief or a\b c.",
        r"Ends lines with \n, \r\n or \b, and takes a vector<int> where a < b > c.",
        "@unknown and an unfinished @code block\n\n    indented @ sign",
    ],
)
def test_other_text_stays_as_it_is(text):
    assert plain_text(text) == text
