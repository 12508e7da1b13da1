import numpy as np
import pytest

from ensemble_lib.datasets import TABLES, load_shipped, load_watermelon


def test_the_melons_are_the_textbooks():
    melons = load_watermelon()
    assert melons.feature_names == ["density", "sugar"]
    assert melons.X.sum(axis=0) == pytest.approx([9.055, 3.618])
    assert melons.X[9, 1] == 0.267
    assert melons.y.tolist() == [1] * 8 + [-1] * 9


def test_the_chinese_table_is_the_english_one_renamed():
    english, chinese = (load_watermelon("all", language) for language in ("en", "zh"))
    assert chinese.feature_names[3::3] == ["纹理", "密度"]
    assert np.array_equal(english.y, chinese.y)
    assert np.array_equal(english.X[:, 6:], chinese.X[:, 6:])
    for words, characters in zip(english.X.T, chinese.X.T, strict=True):
        assert len(set(zip(words, characters, strict=True))) == len(set(words))
        assert len(set(words)) == len(set(characters))


def test_the_shipped_tables_have_their_known_shapes_and_gaps():
    tables = {name: load_shipped(name) for name in TABLES}
    assert {
        name: (*t.X.shape, len(set(t.y)), np.sum(t.X != t.X)) for name, t in tables.items()
    } == {
        "breast_cancer": (699, 9, 2, 16),
        "glass": (214, 9, 6, 0),
        "house_votes": (435, 16, 2, 392),
        "ionosphere": (351, 34, 2, 0),
        "sonar": (208, 60, 2, 0),
    }
