import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from namesake.alignment import symmetrise


def grow_diag_final_and(forward, backward):
    cells = np.zeros((10, 10), np.uint8)
    for direction, links in ((symmetrise.FORWARD, forward), (symmetrise.BACKWARD, backward)):
        for link in links:
            cells[link] |= direction
    return set(zip(*symmetrise.grow_diag_final_and(cells).tolist(), strict=True))


def test_a_name_a_verb_and_an_infinitive():
    # michael geht davon aus , dass er im haus bleibt / michael assumes that he will stay in the house
    forward = {(0, 0), (1, 1), (5, 2), (6, 3), (9, 4), (9, 5), (7, 6), (7, 7), (8, 8)}
    backward = {(0, 0), (1, 1), (2, 1), (3, 1), (5, 2), (6, 3), (7, 6), (8, 8), (9, 5), (4, 8)}
    # (3, 1) is reached through (2, 1). The comma's link to "house" touches nothing, and "house" is taken.
    assert grow_diag_final_and(forward, backward) == (forward | backward) - {(4, 8)}


def test_growth_is_diagonal_too():
    agreed = {(0, 0), (3, 1)}
    assert grow_diag_final_and(agreed, agreed | {(1, 1)}) == agreed | {(1, 1)}


def test_growth_skips_a_link_between_two_linked_words():
    agreed = {(0, 0), (1, 1)}
    assert grow_diag_final_and(agreed | {(0, 1)}, agreed | {(1, 0)}) == agreed


def test_the_final_step_needs_both_words_free():
    assert grow_diag_final_and({(0, 0), (0, 5), (3, 3)}, {(0, 0), (6, 3)}) == {(0, 0), (3, 3)}


links = st.sets(st.tuples(st.integers(0, 6), st.integers(0, 6)))


@given(links, links)
def test_the_result_lies_between_intersection_and_union(forward, backward):
    result = grow_diag_final_and(forward, backward)
    assert forward & backward <= result <= forward | backward
    for source, target in (forward | backward) - result:
        assert any(source == i or target == j for i, j in result)
