"""The planner's enums are those of abi.h."""

import re

import pytest

from ferrule.plan import abi
from support import ROOT

FOLDER = ROOT / "src/ferrule/runtime/include/ferrule"
HEADER = "".join((FOLDER / name).read_text() for name in ("abi.h", "array_abi.h"))
CODE = re.sub(r"/\*.*?\*/", "", HEADER, flags=re.DOTALL)
DECLARED = [
    set(re.findall(r"FERRULE_\w+", body)) for body in re.findall(r"enum[^{;]*{[^}]*}", CODE)
]


@pytest.mark.parametrize("enum", abi.Constant.__subclasses__(), ids=lambda enum: enum.__name__)
def test_an_enum_has_exactly_the_members_of_one_in_the_header(enum):
    names = {member.c_name for member in enum}
    assert [each for each in DECLARED if each & names] == [names]


def test_the_result_has_the_same_index():
    assert re.search(r"FERRULE_RESULT = (-?\d+)", CODE)[1] == str(abi.RESULT)
