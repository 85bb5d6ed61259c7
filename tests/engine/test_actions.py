from typing import get_args

from bot.model.actions import Action, BaseAction


def test_every_action_is_in_the_union_with_an_order_of_its_own():
    kinds = get_args(Action)
    assert set(kinds) == set(BaseAction.__subclasses__())
    assert len({kind.order for kind in kinds}) == len(kinds)


def test_every_action_says_what_it_leaves():
    leaving_nothing = {kind.__name__ for kind in get_args(Action) if kind.leaves is None}
    assert leaving_nothing == {"React", "Hide", "CreateCheckRun"}
