import pytest

import outback

BILLABONG = outback.game("billabong")


def test_a_plan_is_proven_for_two_kangaroos():
    state = BILLABONG.parse("rg race r R9,10 R10,9 G1,1")
    plan = outback.plan(state, time="1h")
    assert (plan.length, plan.optimal) == (2, True)
    assert plan.moves[0] == "J 10,9 9,10"
    assert plan.positions == [str(state), "rg race r R9,10 G1,1", "rg race g G1,1"]


def test_a_width_gives_one_plan_on_any_threads():
    state = BILLABONG.parse("rg race r r9,9 r11,10 r12,12 r14,9 r16,13 g10,11 g13,8 g15,14")
    plan = outback.plan(state, width=600, threads=1)
    assert not plan.optimal
    assert plan == outback.plan(state, width=600, threads=2)


def test_what_cannot_be_planned_is_refused():
    with pytest.raises(outback.InputError, match="not a race"):
        outback.plan(outback.game("connect4").start())
    with pytest.raises(outback.InputError, match="still to be placed"):
        outback.plan(BILLABONG.start())
    with pytest.raises(outback.InputError, match="time"):
        outback.plan(BILLABONG.start(), time="soon")
    with pytest.raises(outback.InputError, match="mb must be"):
        outback.plan(BILLABONG.start(), mb=0)
    with pytest.raises(TypeError, match="State"):
        outback.plan("rg race r R9,10 G1,1")
