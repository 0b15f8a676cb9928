"""A code in a rule is compared in the type of the result."""

import pytest

from ferrule import NativeError
from ferrule.rules import Raises
from support import bind

HEADER = """
#define ALL_SET (-1)
static inline unsigned wide(unsigned n) { return n; }
static inline unsigned char narrow(unsigned char n) { return n; }
static inline unsigned short named(unsigned short n) { return n; }
typedef enum { FINE, MISSING = 0xFFFFFFFF } Code;
static inline Code listed(unsigned n) { return (Code)n; }
static inline int hresult(int n) { return n; }
static inline unsigned char too_large(unsigned char n) { return n; }
"""


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("wide", 0xFFFFFFFF, 0xFFFF),
        ("narrow", 255, 127),
        ("named", 0xFFFF, 255),
        ("hresult", 0x80004005 - (1 << 32), 0x4005),
        ("too_large", 1, 0),
    ],
)
def test_the_sign_of_a_code_does_not_matter(name, good, bad):
    rules = [
        Raises(["wide", "narrow"], ok=-1),
        Raises("named", ok="ALL_SET"),
        Raises("hresult", ok=0x80004005),
        Raises("too_large", ok=[1, 256, -256]),
    ]
    function = getattr(bind(HEADER, rules=rules), name)
    function(good)
    with pytest.raises(NativeError):
        function(bad)


@pytest.mark.parametrize("name", ["wide", "listed"])
def test_nor_does_it_matter_to_the_class_of_an_error(name):
    m = bind(HEADER, rules=[Raises(["wide", "listed"], errors={-1: KeyError})])
    with pytest.raises(KeyError):
        getattr(m, name)(0xFFFFFFFF)
