"""A rule that does not fit fails the build, and says what to write instead."""

import pytest

from ferrule import BuildError, rules
from ferrule.driver.pipeline import read_api
from ferrule.plan import Failure, make_plan
from ferrule.plan.naming.names import symbol
from ferrule.preset import Preset

HEADER = """
#include <stdarg.h>
typedef struct engine engine;
typedef struct span { int *items; int count; double weight; } span;
engine *engine_new(int power);
void engine_free(engine *self);
void engine_tune(engine *self, const int *levels, int count, double gain);
int engine_log(const char *format, va_list arguments);
void engine_read(void *into);
int engine_size(engine *self);
extern int engine_count;
void engine_name(char *name, int *size);
"""


@pytest.fixture(scope="module")
def api():
    cast = rules.Cast("span", "count", "void *")
    return read_api(Preset(name="errors", code=HEADER, language="c", rules=cast))


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (
            rules.Handle("engin", destroy="engine_free"),
            'Handle("engin"): no type "engin" in the bound headers. Did you mean "engine"?',
        ),
        (rules.Handle("engine", destroy="engine_fre"), 'Did you mean "engine_free"?'),
        (rules.Handle("engine", create="engine_new"), "`create` needs a `destroy` function"),
        (rules.Handle("engine", destroy="engine_tune"), "must take just a pointer to the object"),
        (
            rules.Handle("engine", destroy="engine_free", create="engine_tune"),
            "in engine_tune, neither the result nor an output has the type engine",
        ),
        (
            rules.Raises("engine_s*", exclude=["engine_log", "engine_sise"]),
            'no function "engine_sise" to exclude in the bound headers. Did you mean "engine_size"',
        ),
        (rules.ReleaseGIL("motor_*"), 'no function "motor_*"'),
        (rules.ReleaseGIL(["engine_new", "engine_old"]), 'no function "engine_old"'),
        (rules.ReleaseGIL("engine_log"), "engine_log is not bound: it takes a va_list"),
        (rules.Out("engine_tune", "level"), 'Did you mean "levels"?'),
        (rules.Out("engine_tune", 4), "there is no parameter 4"),
        (rules.Out("engine_tune", "levels"), "not a pointer to writable memory"),
        (rules.Out("engine_read", "into"), "needs a Length rule"),
        (rules.Length("engine_tune", "levels", "gain"), '"gain" is neither an integer'),
        (rules.Length("span", "items", "weight"), '"weight" an integer'),
        (rules.Length("span", "item", "count"), 'Did you mean "items"?'),
        (rules.Keeps("engine_tune", "levels"), "can keep nothing"),
        (rules.Consumes("engine_new", "power"), "not a pointer"),
        (rules.Raises("engine_new"), 'pass ok="nonzero"'),
        (rules.Variadic("engine_new", []), "is not variadic"),
        (rules.Rename("engine_new", "not a name"), "is not a Python name"),
        (rules.Virtual("span"), "only C++"),
        (rules.Raises("engine_size", message="engine_size"), "must give a C string"),
        (rules.Rename("engine_count", "engine_new"), 'the name "engine_new" is taken'),
        (rules.Out("engine_free", "self"), "an object that Ferrule cannot make"),
        (rules.Cast("span", "count", "void *"), 'void * does not fit "count"'),
        (
            rules.Status(
                "engine",
                create="engine_new",
                destroy="engine_free",
                code="engine_tune",
                message="engine_free",
            ),
            "engine_tune must take just the status",
        ),
    ],
    ids=repr,
)
def test_a_misfit_is_explained(api, rule, message):
    with pytest.raises(BuildError) as error:
        make_plan(api, name="m", rules=[rule])
    assert message in str(error.value)


def test_an_output_needs_its_size_before_the_call(api):
    outs = [rules.Out("engine_name", "name"), rules.Out("engine_name", "size")]
    with pytest.raises(BuildError, match="needs its room before the call"):
        make_plan(api, name="m", rules=[*outs, rules.Length("engine_name", "name", "size")])


def test_a_type_is_shaped_by_the_preset_that_binds_it(api):
    with pytest.raises(BuildError, match="an inherited preset binds this type"):
        parent = make_plan(api, name="p").heritage
        make_plan(api, name="m", rules=[rules.Opaque("span")], parents=[parent])


def test_a_rule_refuses_a_value_of_the_wrong_type():
    with pytest.raises(TypeError, match="Length cannot take None as `length`"):
        rules.Length("f", "items", None)
    with pytest.raises(TypeError, match="`ok`"):
        rules.Raises("f", ok=[0, "1"])


def test_every_misfit_is_listed_at_once(api):
    with pytest.raises(BuildError) as error:
        make_plan(api, name="m", rules=[rules.Skip("first"), rules.Opaque("second")])
    assert '"first"' in str(error.value) and '"second"' in str(error.value)


def test_a_wrapper_that_fails_to_compile_is_skipped_unless_a_rule_names_it(api):
    failures = {symbol("call", "engine_new"): Failure("the compiler objects")}
    outcomes = make_plan(api, name="m", failures=failures).outcomes
    assert [each.reason for each in outcomes if each.name == "engine_new"] == [
        "the compiler objects"
    ]
    with pytest.raises(BuildError, match="the compiler objects"):
        make_plan(api, name="m", failures=failures, rules=[rules.ReleaseGIL("engine_new")])
