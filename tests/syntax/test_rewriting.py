import pytest

from pyoctave_ml.syntax import Edit, parse, rewrite, tree, walk

TEXT = "y = a + b + [c\n d]; % e\n"


def nodes(kind):
    return [node for node in walk(parse(TEXT)) if isinstance(node, kind)]


def test_edits_nest_in_whatever_order_they_come():
    edits = [Edit(node, before="f(", after=")") for node in nodes(tree.Binary)]
    edits += [Edit(nodes(tree.Name)[1], before="-", instead="x", after="'")]
    edits += [Edit(nodes(tree.Evaluate)[0], before="seen(1); ")]
    expected = "seen(1); y = f(f(-x' + b) + [c\n d]); % e\n"
    assert rewrite(TEXT, edits) == rewrite(TEXT, edits[::-1]) == expected


def test_of_two_edits_at_one_span_the_first_is_outside():
    (matrix,) = nodes(tree.Matrix)
    edits = [Edit(matrix, before="g{", after="}"), Edit(matrix, instead="[1\n 2]", after="'")]
    assert rewrite(TEXT, edits) == "y = a + b + g{[1\n 2]'}; % e\n"


@pytest.mark.parametrize("change", [{"instead": "z"}, {"before": "\n"}, {"after": "\r"}])
def test_an_edit_that_would_move_lines_is_refused(change):
    with pytest.raises(ValueError, match="line 1 would move"):
        rewrite(TEXT, [Edit(nodes(tree.Matrix)[0], **change)])


def test_an_edit_within_replaced_text_is_refused():
    edits = [Edit(nodes(tree.Binary)[1], instead="z"), Edit(nodes(tree.Name)[2], after="'")]
    with pytest.raises(ValueError, match="another replaces"):
        rewrite(TEXT, edits)
