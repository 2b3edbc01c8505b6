import pytest

import polyseme as ps
from polyseme.measures import read_pairs

PLAIN = [(("fig", None), ("plum", None), 7.5), (("jog", None), ("café", None), 1.0)]
TAGGED = [(("fig", "n"), ("plum", "n"), 7.5), (("jog", "v"), ("café", "v"), 1.0)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("fig\tplum\t7.5\r\njog\tcafé\t1\r\n", PLAIN),
        ("word 1\tword 2\tscore\nfig plum 7.5\njog café 1.0", PLAIN),
        ("My pairs\n\nWord1;Word2;Score\nfig;plum;7,5\n;;\njog;café;1\n", PLAIN),
        ("id,rating,b,a\n1,7.5,plum,fig\n2,1e0,café,jog\n", PLAIN),
        ("cue,response,mean\nfig,plum,7.5\njog,café,1\n", PLAIN),
        ("a,b,score\n,,(points)\nfig,plum,7.5\njog,café,1\nTotal,,8.5\n", PLAIN),
        ("total,sum\n", [(("total", None), ("sum", None), None)]),
        ("1,fig,plum,7.5\n2,jog,café,1\n", PLAIN),
        ("fig-n plum-n 7.5\njog-v café-v 1.0\n", TAGGED),
        ("fig\tplum\tN\t7.5\tCOHYPONYMS\njog\tcafé\tV\t1\n", TAGGED),
        ("#WORD1:WORD2:Value:POS1:POS2\nfig:plum:7.5:n:n\njog:café:1:v:v\n", TAGGED),
        ("word1\tword2\tPOS\tconc\tSimLex\nfig\tplum\tN\t3\t7.5\njog\tcafé\tV\t2\t1\n", TAGGED),
        ("ice cream,vitamin-a\n", [(("ice cream", None), ("vitamin-a", None), None)]),
        (
            "left right\nup\n",
            [(("left", None), ("right", None), None), (("up", None), ("", None), None)],
        ),
        ("dog%1:05:00:: cat.n.01\n", [(("dog%1:05:00::", None), ("cat.n.01", None), None)]),
    ],
)
def test_layouts(tmp_path, text, expected):
    (tmp_path / "pairs.txt").write_bytes(text.encode())
    assert [pair[:3] for pair in read_pairs(tmp_path / "pairs.txt")] == expected


def test_three_words_parted_by_spaces_are_ambiguous(tmp_path):
    (tmp_path / "pairs.txt").write_text("dog cat\nice cream cake\n")
    with pytest.raises(ps.InputError, match="line 2"):
        list(read_pairs(tmp_path / "pairs.txt"))
