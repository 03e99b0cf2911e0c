import pytest

AFTER_I = ("table", "sample:sam", "--context", "I")


def test_explain_fills_in_the_formula(command):
    options = (*AFTER_I, "--smoothing", "laplace", "--explain", "Sam")
    assert "(0 + 1)/(4 + 9) = 1/13" in command(*options).out
    assert "= 1/13" in command(*options, "--json").json["explanation"][0]


def test_explaining_what_is_no_token_names_the_remedy(command):
    outcome = command(*AFTER_I, "--explain", "eggs")
    assert outcome.status == 1 and "<unk>" in outcome.err


def test_stupid_backoff_shows_its_score_beside_the_probability(command):
    rows = command(*AFTER_I, "--smoothing", "stupid-backoff", "--json").json["rows"]
    assert [row["score"] for row in rows[:3]] == pytest.approx([3 / 4, 1 / 4, 0.4 * 4 / 17])
    assert sum(row["probability"] for row in rows) == pytest.approx(1)
    assert "Score" in command(*AFTER_I, "--smoothing", "stupid-backoff").out


def test_an_unseen_context_names_its_longest_seen_part(command):
    assert "longest seen part is [I]" in command("table", "sample:sam", "-n", 2, "--context", "like I").out


def test_score_prints_the_product_and_points_at_a_zero(command):
    assert "2/3 × 3/4 × 1/3 × 1/3 = 1/18" in command("score", "sample:sam", "--sentence", "I am Sam").out
    assert "[I like] never occurs" in command("score", "sample:sam", "--sentence", "I like Sam").out


def test_a_book_is_read_with_the_choices_that_the_window_offers(command, tmp_path):
    book = tmp_path / "book.txt"
    mark = "*** {} OF THE PROJECT GUTENBERG EBOOK TIDES ***"
    body = "the moon pulls at the sea and the\nsea follows it along"
    book.write_text(f"Header\n{mark.format('START')}\n{body}\n{mark.format('END')}\nLicence")

    def after(context, *options):
        rows = command("table", book, "--context", context, "--json", *options).json["rows"]
        return [row["token"] for row in rows if row["count"]]

    assert (after("and the"), after("and the", "--join-lines")) == (["\n"], ["sea"])
    assert (after("START OF"), after("START OF", "--keep-licence")) == ([], ["THE"])
