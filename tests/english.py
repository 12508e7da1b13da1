"""Find English sentences in what should be Chinese, and tell code from its words."""

import ast
import io
import re
import tokenize

#: A term's English, a title and the textbook's name stand in brackets or quotation marks.
GIVEN_IN_ENGLISH = re.compile(r"（[^（）]*）|“[^“”]*”|\\\(.*?\\\)|\\\[.*?\\\]", re.DOTALL)
WORDS = re.compile(r"(?<![\w.=])[A-Za-z][a-z]+(?: [a-z]+){2,}(?![\w(=])")


def english_in(text):
    """Each run of three or more English words."""
    return WORDS.findall(GIVEN_IN_ENGLISH.sub("。", text))


def shape(code):
    """The syntax tree with no words in it, by Python's own parser."""
    tree = ast.parse(code)
    formats = {node.format_spec for node in ast.walk(tree) if isinstance(node, ast.FormattedValue)}
    kept = {part for one in formats if one for part in one.values}
    for node in ast.walk(tree):
        if isinstance(node, ast.JoinedStr) and node not in formats:
            node.values = [part for part in node.values if not isinstance(part, ast.Constant)]
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in kept:
            node.value = ""
    return ast.dump(tree)


def comments(code):
    tokens = tokenize.generate_tokens(io.StringIO(code).readline)
    return [token.string for token in tokens if token.type == tokenize.COMMENT]
