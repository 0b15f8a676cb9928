import gc

import pytest

import ferrule
from cpp_coverage import bound_share
from ferrule.rules import Virtual
from support import check_stub, require_header

STEP = 1 / 60


@pytest.fixture(scope="module")
def b2():
    require_header("box2d/box2d.h", "libbox2d-dev")
    rules = [Virtual("b2ContactListener")]
    return ferrule.load("box2d/box2d.h", language="c++", libraries=["box2d"], rules=rules)


def world_with_a_falling_ball(b2):
    world = b2.b2World(b2.b2Vec2(0, -10))
    floor = b2.b2PolygonShape()
    floor.SetAsBox(50, 1)
    world.CreateBody(b2.b2BodyDef()).CreateFixture(floor, 0)
    definition, shape = b2.b2BodyDef(), b2.b2CircleShape()
    definition.type, definition.position.y, shape.m_radius = b2.b2_dynamicBody, 5, 0.5
    ball = world.CreateBody(definition)
    ball.CreateFixture(shape, 1)
    return world, ball


def test_a_body_falls_as_physics_says(b2):
    world, ball = world_with_a_falling_ball(b2)
    for _ in range(30):
        world.Step(STEP, 6, 2)
    assert ball.GetLinearVelocity().y == pytest.approx(-10 * 30 * STEP, rel=1e-4)
    assert type(ball.GetFixtureList().GetShape()) is b2.b2CircleShape


def test_a_python_listener_hears_the_contact_after_its_name_is_gone(b2):
    world, ball = world_with_a_falling_ball(b2)
    heights = []

    class Listener(b2.b2ContactListener):
        def BeginContact(self, contact):
            heights.append(contact.GetFixtureB().GetBody().GetPosition().y)

    world.SetContactListener(Listener())
    gc.collect()
    for _ in range(120):
        world.Step(STEP, 6, 2)
    assert heights == [pytest.approx(1.5, abs=0.2)]
    assert ball.GetPosition().y == pytest.approx(1.5, abs=0.02)


def test_free_operators_are_methods(b2):
    total = 2 * b2.b2Vec2(1, 2) + -b2.b2Vec2(0, 1)
    total += b2.b2Vec2(1, 1)
    assert total == b2.b2Vec2(3, 4) and total.Length() == 5


def test_nearly_every_method_is_bound_and_typed(b2):
    assert bound_share(b2, "box2d/box2d.h", "box2d") >= 0.95
    check_stub(b2)
